"""A link that damages bytes costs time, and changes no constant."""
import random
import re

from lab import sim_link
from rig import add_unit, probe, submit

pytest_plugins = ["rig_fixtures"]


def noise(seed, rate=0.001):
    """Flips a bit of a byte, drops it, replaces it, or adds one."""
    chance = random.Random(seed)

    def damage(byte):
        if chance.random() >= rate:
            return bytes([byte])
        return chance.choice([bytes([byte ^ 1 << chance.randrange(8)]), b"", chance.randbytes(1),
                              bytes([byte]) + chance.randbytes(1)])
    return lambda data: b"".join(map(damage, data))


def edit(pattern, change, times=1):
    """Passes whole lines, and changes the first few that match."""
    held = b""

    def apply(data):
        nonlocal held, times
        *lines, held = (held + data).split(b"\n")
        passed = b""
        for line in lines:
            hit = times > 0 and re.search(pattern, line)
            times -= bool(hit)
            passed += change(line + b"\n") if hit else line + b"\n"
        return passed
    return apply


def drop(line):
    return b""


def drop_newline(line):
    return line[:-1]


def garble(line):
    return line.replace(b"*", b"#")


def calibrate_all(daemon, serve, boards, **job):
    """Each has the constants that a sound link gives, within the scatter between runs."""
    units = [add_unit(daemon, serve(board).link, name, "tare") for name, board in boards.items()]
    units.append(add_unit(daemon, sim_link(), "sound", "tare"))
    runs = [daemon.finished(run, 400) for run in [submit(daemon, unit, **job) for unit in units]]
    sound = runs[-1]["results"][0]
    for run in runs:
        assert (run["status"], run["attempts"]) == ("done", 1), run
        [result] = run["results"]
        assert result["build"] == sound["build"] and result["verification"]["early"] == 0
        for constant in ("set", "sleep"):
            assert abs(result["adjust"][constant] - sound["adjust"][constant]) <= 2, run["unit"]
    return runs[:-1]


def test_runs_finish_with_one_byte_in_a_thousand_damaged(daemon, serve):
    boards = {f"noisy{seed}": probe(noise(seed), noise(-seed)) for seed in (1, 2)}
    for run in calibrate_all(daemon, serve, boards, rate_seconds=2):
        assert "taken again" in run["warnings"][0]


def test_each_kind_of_line_may_be_lost_in_each_way(daemon, serve):
    def losing(kinds, change):
        edits = [edit(kind, change) for kind in kinds]

        def apply(data):
            for each in edits:
                data = each(data)
            return data
        return apply
    requests = [b" hello ", b" use ", b" run 0 ", b" time "]
    replies = [b" board ", b" fact opt", b" clock ", rb" ok 0 \*", b" data ", b" ok 1 ",
               rb" ok 0 \d"]
    boards = {}
    for change in (drop, drop_newline, garble):
        boards[f"{change.__name__}-in"] = probe(inward=losing(requests, change))
        boards[f"{change.__name__}-out"] = probe(outward=losing(replies, change))
    calibrate_all(daemon, serve, boards, quick=True, rate_seconds=1)


def test_facts_are_collected_from_answers_that_are_never_whole(daemon, serve):
    keys = iter([b"opt=", b"mcu="] * 20)
    losing = next(keys)

    def lose_one(line):
        nonlocal losing
        if b" clock " in line:
            losing = next(keys)
        return b"" if losing in line else line
    calibrate_all(daemon, serve, {"unit": probe(outward=edit(b" fact | clock ", lose_one, 999))},
                  quick=True)


def test_a_marker_run_over_a_noisy_link_makes_each_pulse_once(daemon, serve, scratch):
    own = daemon.run(add_unit(daemon, sim_link(), dialect="tare"), quick=True)["results"][0]
    lose_newline, inward = edit(rb" run \d+ 16 ", drop_newline), noise(3)
    board = probe(lambda data: inward(lose_newline(data)), noise(4),
                  flags=("--vcd", scratch / "vcd"))
    daemon.tare("unit", "set", "unit", "--link", serve(board).link)
    run = daemon.run("unit", kind="verify", marker=True, quick=True)
    assert run["status"] == "done" and "taken again" in run["warnings"][0], run

    daemon.tare("import", scratch / "vcd", "--run", run["id"])
    profile = daemon.tare_json("profile", "atmega2560")
    assert (profile["verification"]["reference"], profile["verification"]["early"]) == ("pin", 0)
    assert 0 < profile["adjust"]["set"] - own["adjust"]["set"] <= 8


def test_a_reset_is_noticed_though_its_boot_line_is_lost(daemon, serve):
    crash, hide_boot = edit(rb" run 6 0 ", lambda line: b"!"), edit(b" boot ", drop, 2)
    crashed = []

    def inward(data):
        data = crash(data)
        crashed.extend([True] * (b"!" in data))
        return b"tare ?\n" if b"!" in data else data
    board = probe(inward, lambda data: None if crashed and crashed.pop() else hide_boot(data))
    run = daemon.run(add_unit(daemon, serve(board).link, dialect="tare"), quick=True)
    assert run["status"] == "failed" and "reset in mid-run" in run["error"]
