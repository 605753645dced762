"""The lock file, and tare check."""
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from mock_lab import mock_fixture, profile  # noqa: F401

LOCK = "--lock=tare.lock"


@pytest.fixture
def lock(mock):
    mock.gen(LOCK)
    return mock.folder / "tare.lock"


def entries(lock):
    return [(each["board"], each["clock"], each["build"]["facts"]["opt"], each["adjust"]["set"])
            for each in json.loads(lock.read_bytes())["entries"]]


def test_a_locked_build_needs_no_daemon_and_gives_the_same_bytes(mock):
    mock.profiles = [profile(rate={"ppm": 102.6004}, guard_ns=500)]
    orders = [["--conv=measured"], ["--format=json"], ["--format=evl"]]
    live = [mock.gen(*words).stdout for words in orders]
    mock.gen(LOCK)
    mock.requests = 0
    assert [mock.gen(LOCK, *words).stdout for words in orders] == live
    assert [mock.gen(LOCK, "--offline", *words).stdout for words in orders] == live
    assert mock.requests == 0


def test_only_update_changes_an_entry(mock, lock):
    before = lock.read_text(), lock.stat().st_ino
    mock.gen(LOCK, "--update")
    mock.profiles = [profile(2, set_=119), profile(3, "-O2")]
    assert mock.constants(LOCK)["ADJUST_SET"] == 121
    assert (lock.read_text(), lock.stat().st_ino) == before
    assert mock.constants(LOCK, "--update")["ADJUST_SET"] == 119
    changed = set(lock.read_text().splitlines()) - set(before[0].splitlines())
    assert {line.strip() for line in changed} == {'"revision": 2,', '"set": 119,'}


def test_a_fact_outside_the_id_does_not_get_round_the_pin(mock, lock):
    mock.profiles = [profile(2, set_=119)]
    mock.profiles[0]["build"]["facts"]["note"] = "new"
    assert "--update" in mock.gen(LOCK, "--fact=note=new", status=4).stderr
    mock.gen(LOCK, "--fact=note=new", "--update")
    assert mock.constants(LOCK, "--fact=note=new", "--offline")["ADJUST_SET"] == 119


def test_parallel_builds_all_get_their_entries_in_order(mock, lock):
    boards = "fedcba"
    mock.profiles = [profile(board=board) for board in boards]
    with ThreadPoolExecutor(len(boards)) as pool:
        list(pool.map(lambda board: mock.tare("gen", board, LOCK), boards))
    assert [board for board, *_ in entries(lock)] == [*sorted(boards), "mega"]


def test_builds_and_clocks_lie_side_by_side_until_pruned(mock, lock):
    mock.profiles += [profile(2, "-O2", set_=100), profile(clock="msec", set_=0)]
    mock.gen(LOCK, "--fact=opt=-O2")
    mock.gen(LOCK, "--clock=msec")
    assert len(entries(lock)) == 3
    mock.gen(LOCK, "--fact=opt=-O2", "--update", "--prune")
    assert entries(lock) == [("mega", "msec", "-Os", 0), ("mega", "usec", "-O2", 100)]


def test_a_lock_with_one_clock_does_not_hide_usec(mock):
    mock.profiles.append(profile(clock="msec"))
    mock.gen(LOCK, "--clock=msec")
    assert "TARE_MSEC_HZ" in mock.constants(LOCK, "--offline")
    assert "HZ" in mock.constants(LOCK)


def test_another_build_is_refused_with_or_without_the_daemon(mock, lock):
    before = lock.read_text()
    words = LOCK, "--fact=opt=-O2"
    assert "'-O2' here, '-Os' there" in mock.gen(*words, status=4).stderr
    mock.go_away()
    for more in [], ["--offline"]:
        assert "'-O2' here, '-Os' there" in mock.gen(*words, *more, status=4).stderr
    assert "may still fire early" in mock.gen(*words, "--offline", "--allow=other-build").stdout
    mock.tare("gen", "uno", LOCK, "--offline", status=3)
    mock.tare("gen", "uno", LOCK, status=5)
    mock.tare("check", LOCK, status=5)
    assert lock.read_text() == before


def test_a_pinned_simulator_still_needs_allowing(mock):
    mock.profiles = [profile(origin="simulator")]
    mock.gen(LOCK, "--allow=simulator")
    assert "--allow simulator" in mock.gen(LOCK, "--offline", status=4).stderr


def test_a_pinned_guess_is_stale_once_its_build_is_measured(mock):
    words = LOCK, "--fact=opt=-O2", "--allow=other-build"
    guess = mock.gen(*words).stdout
    mock.tare("check", LOCK)
    mock.gen(LOCK, "--fact=opt=-O2", "--offline", status=4)
    mock.profiles.append(profile(2, "-O2", set_=125))
    assert mock.gen(*words).stdout == guess
    assert "measured since" in mock.tare("check", LOCK, status=4).stdout
    mock.gen(*words, "--update")
    assert entries(mock.folder / "tare.lock") == [("mega", "usec", "-O2", 125)]


OK, STALE = {"health": "ok", "stale": False}, {"health": "ok", "stale": True}


@pytest.mark.parametrize("now, said, status, verdict, keys", [
    (profile(2, overhead_ns={"irq": 125_100, "user": 247_900}), OK, 0, "ok", []),
    (profile(2, set_=120, sleep=123), OK, 0, "ok", ["adjust.set", "adjust.sleep"]),
    (profile(2, floor_ns={"set": 200_000, "sleep": 306_000}), OK, 0, "ok", ["floor_ns.set"]),
    (profile(2, health="unsafe", set_=140), OK, 0, "ok", ["adjust.set"]),
    (profile(2, set_=140), STALE, 4, "stale", ["adjust.set"]),
    (profile(2, pad={"sleep": 1}), {"health": "unsafe"}, 4, "unsafe", ["pad.sleep"]),
    (profile(2, precise={"lead": {"set": 190}}), STALE, 4, "stale", ["precise.lead.set"]),
    (profile(2, clock_hz=1000), OK, 4, "stale", ["clock_hz"]),
    (profile(), {"health": "drifted"}, 4, "stale", []),
    (profile(), {"health": "cursed"}, 4, "unsafe", []),
    (profile(2, "-O2"), OK, 3, "unknown", []), (profile(board="uno"), OK, 3, "unknown", [])])
def test_check_grades_by_the_daemons_verdict(mock, lock, now, said, status, verdict, keys):
    mock.profiles, mock.verdicts = [now], {"2d4f73": said}
    report = json.loads(mock.tare("check", LOCK, "--json", status=status).stdout)
    assert report["verdict"] == verdict
    assert [change["key"] for change in report["entries"][0]["changes"]] == keys


def test_check_asks_about_the_pinned_constants_and_finds_the_build_by_its_facts(mock):
    mock.profiles = [profile(adjust_lone={"set": 125}, pad={"sleep": 1})]
    mock.gen(LOCK)
    mock.profiles = [profile(2, set_=5)]
    mock.profiles[0]["build"]["id"], mock.verdicts = "0badf00d", {"0badf00d": OK}
    mock.tare("check", LOCK)
    assert mock.questions[0].items() >= {
        "build": "0badf00d", "origin": "hardware", "revision": "1", "adjust.set": "121",
        "adjust.sleep": "122", "adjust_lone.set": "125", "pad.sleep": "1",
        "overhead_ns.user": "247500"}.items()


def test_a_fallback_is_judged_against_every_build(mock):
    mock.profiles = [profile(), profile(2, "-O2", set_=100, health="unsafe")]
    words = "--fact=opt=-O3", "--allow=other-build"
    mock.verdicts = {"2d4f73": STALE, "2d4f32": OK}
    mock.gen(LOCK, *words)
    mock.tare("check", LOCK)
    mock.verdicts["2d4f73"] = {"health": "unsafe", "health_reason": "3 were early"}
    assert "3 were early" in mock.gen(*words, status=4).stderr
    assert "3 were early" in mock.tare("check", LOCK, status=4).stdout


def test_an_informative_fact_tells_no_builds_apart(mock):
    mock.profiles[0]["build"]["facts"]["info_commit"] = "abc"
    mock.gen(LOCK)
    words = "--fact=opt=-Os", "--fact=info_commit=def", "--fact=info_user=ci"
    assert mock.constants(LOCK, "--offline", *words)["ADJUST_SET"] == 121
    assert "info_" not in mock.gen(*words, "--fact=tick_hz=100", status=4).stderr


def test_check_shows_the_difference(mock, lock):
    mock.profiles = [profile(2, set_=110)]
    rows = [line.split() for line in mock.tare("check", status=4).stdout.splitlines()]
    assert ["adjust.set", "121", "110"] in rows


def test_crlf_and_a_bom_change_nothing(mock, lock):
    expected = mock.gen(LOCK).stdout
    windows = b"\xef\xbb\xbf" + lock.read_bytes().replace(b"\n", b"\r\n")
    lock.write_bytes(windows)
    assert mock.gen(LOCK, "--offline").stdout == mock.gen(LOCK, "--update").stdout == expected
    assert lock.read_bytes() == windows
    mock.profiles = [profile(2)]
    mock.gen(LOCK, "--update")
    assert lock.read_bytes().count(b"\r\n") == windows.count(b"\r\n")


def test_keys_of_a_later_version_survive(mock, lock):
    lock.write_text(lock.read_text().replace('"board"', '"later": 7, "board"'))
    mock.profiles = [profile(board="uno")]
    mock.tare("gen", "uno", LOCK)
    assert json.loads(lock.read_text())["entries"][0]["later"] == 7


def fill(lock, count, **more):
    whole = json.loads(lock.read_text())
    whole["entries"] = [{**whole["entries"][0], "board": f"b{n}", **more} for n in range(count)]
    lock.write_text(json.dumps(whole, separators=(",", ":")))


def test_a_large_lock_is_read_back(mock, lock):
    fill(lock, 2047, note="x" * 500)
    expected = mock.gen(LOCK).stdout
    assert lock.stat().st_size > 1 << 20 and mock.gen(LOCK, "--offline").stdout == expected


@pytest.mark.parametrize("count, note, limit", [(2048, 0, "2048 entries"),
                                                (1, (16 << 20) - 700, "16 MiB")])
def test_no_lock_is_written_that_could_not_be_read(mock, lock, count, note, limit):
    fill(lock, count, note="x" * note)
    before = lock.read_bytes()
    error = mock.gen(LOCK, status=1).stderr
    assert limit in error and "--prune" in error and lock.read_bytes() == before
    mock.tare("gen", "b0", LOCK, "--offline")


def test_a_board_may_have_more_builds_than_a_lock(mock):
    mock.profiles = [profile(n, build={"id": f"{n:08x}", "facts": {"opt": str(n)}}, set_=n)
                     for n in range(1, 2100)]
    assert mock.constants("--fact=opt=2077")["ADJUST_SET"] == 2077


def twice(text):
    whole = json.loads(text)
    return json.dumps({**whole, "entries": whole["entries"] * 2})


@pytest.mark.parametrize("damage, cause", [
    (lambda text: "", "cut short"), (lambda text: text[:-2], "cut short"),
    (lambda text: text[:text.index("121") + 2], "cut short"), (lambda text: text[:30], "cut short"),
    (lambda text: text.replace("[{\n", "[{\n<<<<<<< HEAD\n"), "line 5 is a merge marker"),
    (lambda text: text.replace('version": 1', 'version": 2'), "newer tare"),
    (lambda text: text.replace("121", "12.5"), "adjust.set"),
    (lambda text: text.replace("121", '"121"'), "adjust.set"),
    (lambda text: text.replace("121", '121, "set": 9'), '"set" is there twice'),
    (lambda text: text.replace("121,", "121"), "not valid JSON at line"),
    (lambda text: text.replace('"usec"', '"a*/b"'), "clock"),
    (lambda text: text + "\0", "zero bytes"), (lambda text: "[]", "no lock file"),
    (twice, "pinned twice")])
def test_a_damaged_lock_is_named_and_left_alone(mock, lock, damage, cause):
    lock.write_text(text := damage(lock.read_text()))
    for words in ["gen", "mega", "--update", "-o", "t.h"], ["check"]:
        error = mock.tare(*words, LOCK, status=1).stderr
        assert cause in error and "tare.lock" in error
    assert lock.read_text() == text and not (mock.folder / "t.h").exists()
