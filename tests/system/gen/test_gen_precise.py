"""tare gen: pads, leads and alerts."""
import json

import pytest

from mock_lab import mock_fixture, profile  # noqa: F401

LEARNT = (2**32 - 1, 2**32 - 1)
LOCK = "--lock=tare.lock"


def precise(set_=190, sleep=420, share=1, tried=True):
    covers = {name: {"set": set_ + more, "sleep": sleep + more, "share": min(part, share)}
              for name, more, part in [("p50", -40, .5), ("p90", -20, .9), ("p99", 0, .99),
                                       ("max", 100, 1)]}
    return {"lead": {"set": set_, "sleep": sleep}, "cover": "p99", "tried": tried, "covers": covers}


def leads(mock, *words):
    found = mock.constants(*words)
    return found["LEAD_SET"], found["LEAD_SLEEP"]


@pytest.mark.parametrize("form, line", [("c", "#define {} {}\n"), ("cmake", "set({} {})\n"),
                                        ("make", "{} := {}\n"), ("json", '"{}": {}')])
def test_pads_and_leads_are_named_also_from_the_lock(mock, form, line):
    mock.profiles = [profile(pad={"set": 1, "sleep": 2}, precise=precise())]
    done = mock.gen("--format", form, LOCK)
    for name, value in {"PAD_SET": 1, "PAD_SLEEP": 2, "LEAD_SET": 190, "LEAD_SLEEP": 420}.items():
        assert line.format(f"TARE_USEC_{name}", value) in done.stdout
    assert "add its PAD to every request" in done.stderr
    assert mock.gen("--format", form, LOCK, "--offline").stdout == done.stdout


@pytest.mark.parametrize("form", ["riot", "nuttx", "xenomai", "evl"])
def test_a_format_that_cannot_pad_refuses(mock, form):
    mock.profiles = [profile(pad={"set": 0, "sleep": 1})]
    assert "pad" in mock.gen("--format", form, "-o", "out", LOCK, status=4).stderr
    assert [path.name for path in mock.folder.iterdir()] == ["mock.sock"]


def test_another_build_gets_the_greatest_pads_and_leads(mock):
    mock.profiles = [profile(precise=precise(100, 500)),
                     profile(2, "-O2", pad={"set": 1}, precise=precise(200, 400))]
    found = mock.constants("--fact=opt=-O3", "--allow=other-build", "--cover=max")
    assert (found["PAD_SET"], found["LEAD_SET"], found["LEAD_SLEEP"]) == (1, 300, 600)


def test_cover_chooses_the_leads_with_no_daemon(mock):
    mock.profiles = [profile(precise=precise())]
    mock.gen(LOCK)
    mock.go_away()
    assert [leads(mock, LOCK, f"--cover={name}") for name in ("p50", "p90", "p99", "max")] == [
        (150, 380), (170, 400), (190, 420), (290, 520)]
    assert mock.gen(LOCK, "--cover=max").stderr == ""
    assert "p50|p90|p99|max" in mock.gen(LOCK, "--cover=p95", status=2).stderr
    assert "--cover" in mock.gen(LOCK, "--cover=max", "--format=evl", status=2).stderr


@pytest.mark.parametrize("given, caveat", [
    (precise(share=.934), "cover only 93.4 %"), (precise(tried=False), "not been tried"),
    ({"lead": {"sleep": 5}}, "no leads for max"), (None, "no leads were measured")])
def test_doubtful_leads_are_called_so(mock, given, caveat):
    mock.profiles = [profile(precise=given)]
    mock.gen(LOCK)
    assert caveat in mock.gen(LOCK, "--offline", "--cover=max").stderr


def test_leads_only_names_nothing_that_could_be_early(mock):
    mock.profiles = [profile(pad={"set": 1}, precise=precise())]
    assert mock.constants("--leads-only") == {"HZ": 10**6, "LEAD_SET": 190, "LEAD_SLEEP": 420}
    done = mock.gen("--leads-only")
    assert "ADJUST" not in done.stdout and "#error" not in done.stdout and done.stderr == ""
    mock.gen("--leads-only", "--lone", status=2)


@pytest.mark.parametrize("profiles, expected, warning", [
    ([], LEARNT, "no board"),
    ([profile(opt="-O2", precise=precise())], (190, 420), "'-Os' here, '-O2' there"),
    ([profile(origin="simulator", precise=precise())], LEARNT, "--allow simulator"),
    ([profile(health="unsafe", precise=precise())], (190, 420), "out of date")])
def test_leads_only_warns_and_pins_nothing_doubtful(mock, profiles, expected, warning):
    mock.profiles = profiles
    words = LOCK, "--leads-only", "--fact=opt=-Os"
    assert leads(mock, *words) == expected and warning in mock.gen(*words).stderr
    assert not (mock.folder / "tare.lock").exists()


@pytest.mark.parametrize("opt", ["-Os", "-O2"])
def test_leads_only_shows_no_adjust_of_an_unsafe_profile(mock, opt):
    mock.profiles = [profile(opt=opt, health="unsafe", precise=precise())]
    written = json.loads(mock.gen("--leads-only", "--fact=opt=-Os", "--format=json").stdout)
    assert written["profiles"][0]["precise"]["lead"]["set"] == 190
    assert not {"adjust", "adjust_lone", "overhead_ns", "alarm_ns"} & set(written["profiles"][0])


def test_leads_only_needs_neither_the_daemon_nor_the_same_facts(mock):
    mock.profiles = [profile(status="unverified", adjust=None, precise=precise())]
    assert leads(mock, LOCK, "--leads-only", "--offline") == LEARNT
    assert leads(mock, LOCK, "--leads-only") == (190, 420)
    mock.go_away()
    assert leads(mock, "--leads-only") == LEARNT
    for more in [], ["--offline"]:
        words = LOCK, "--leads-only", "--fact=opt=-O2", *more
        assert leads(mock, *words) == (190, 420)
        assert "'-O2' here, '-Os' there" in mock.gen(*words).stderr
    mock.gen(LOCK, "--leads-only", "--update", status=5)


def test_riot_gets_the_leads_and_can_drop_its_adjusts(mock):
    mock.profiles = [profile(precise=precise(sleep=70_000))]
    make, config = mock.folder / "out/adjust.mk", mock.folder / "out/include/ztimer/config.h"
    for words, adjusted in ([], True), (["--leads-only"], False):
        mock.gen("--format=riot", "-o", "out", *words)
        assert "CFLAGS += -DTARE_USEC_LEAD_SLEEP=70000\n" in make.read_text()
        assert ("ADJUST_SET 121" in config.read_text()) == adjusted
        assert ("-DTARE_BAKED=" in make.read_text()) == adjusted


def test_alerts_and_the_shortest_safe_request_are_passed_on(mock):
    alert = "sleeps under 8 \u00b5s hang the board */"
    mock.profiles = [profile(alerts=[alert], shortest_safe_ns={"set": 0, "sleep": 7_001})]
    for more in [], ["--offline"]:
        done = mock.gen(LOCK, *more)
        assert "hang the board" in done.stderr and "8 us hang the board \\x2a/" in done.stdout
        assert "#define TARE_USEC_SHORTEST_SAFE_SLEEP 8\n" in done.stdout
    assert json.loads(mock.gen("--json").stdout)["profiles"][0]["alerts"] == [alert]


def test_a_fact_that_only_the_probe_stated_is_pointed_out(mock):
    mock.profiles[0]["build"]["facts"].update(tick_hz="100", kernel="6.1", info_commit="abc")
    (mock.folder / "facts").write_text("opt=-Os\ncpu_hz=16000000\n")
    warnings = mock.gen("--facts=facts").stderr.splitlines()
    assert len(warnings) == 1 and "tick_hz='100'" in warnings[0]
