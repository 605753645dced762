"""A board that misbehaves ends its run with the likely cause, and the stored profile stays."""
import itertools
import random

import rig
from rig import add_unit, probe, submit

pytest_plugins = ["rig_fixtures"]

PROFILE = "/v1/boards/atmega2560/clocks/usec/profile"
MID_RUN_BYTES = 1500
ANOTHER_RUNS_LINE = rig.wire_line("@tare 1 7 7 data 1 2 3")


def misread(data, ratio):
    """What a UART makes of data that was sent `ratio` times as fast as it listens."""
    line = [bit for byte in data for bit in (0, *(byte >> n & 1 for n in range(8)), 1)]

    def level(time):
        return line[int(time)] if time < len(line) else 1
    heard, time = bytearray(), 0.0
    while time < len(line):
        if level(time):
            time = int(time) + 1
            continue
        heard.append(sum(level(time + (n + 1.5) * ratio) << n for n in range(8)))
        time += 9.5 * ratio
    return bytes(heard)


def in_mid_run(fault, once=False):
    """A filter of the board's output that hands over to fault(data) once the run is under way."""
    sent = 0

    def outward(data):
        nonlocal sent
        before, sent = sent, sent + len(data)
        passes = sent < MID_RUN_BYTES or (once and before >= MID_RUN_BYTES)
        return data if passes else fault(data)
    return outward


def chatter(lines, pause_s=0.05):
    def firmware(cable):
        for line in lines:
            cable.write(line)
            cable.wait(seconds=pause_s)
            if cable.wait(cable.fd, seconds=0.001):
                cable.read()
    return firmware


def pull(data):
    raise rig.Unplugged


def test_each_bad_board_is_named_and_the_profile_stays(daemon, plug):
    add_unit(daemon, plug(probe()).link, "good", dialect="tare")
    assert daemon.run("good", quick=True)["status"] == "done"
    before = daemon.get(PROFILE)

    noise = random.Random(2)
    boards = {
        "silent": (rig.silent, "silent"),
        "garbage": (chatter(iter(lambda: noise.randbytes(40), None)), "baud"),
        "other-firmware": (chatter(itertools.repeat(b"temperature: 21.5\r\n")), "firmware"),
        "other-baud": (probe(lambda data: misread(data, 4), lambda data: misread(data, 1 / 4)),
                       "baud"),
        "other-board": (probe(), "nrf52840dk"),
        "resets": (probe(outward=in_mid_run(lambda data: None, once=True)), "reset"),
        "hangs": (probe(outward=in_mid_run(lambda data: b"")), "silent"),
        "garbles": (probe(outward=in_mid_run(lambda data: noise.randbytes(1000))), "garb"),
        "drips": (chatter(itertools.repeat(ANOTHER_RUNS_LINE), 3), "other requests"),
        "drips-in-mid-run": (probe(outward=in_mid_run(lambda data: b"\n" + ANOTHER_RUNS_LINE)),
                             "other lines"),
        "boot-loop": (chatter(itertools.repeat(rig.wire_line("@tare 1 0 0 boot"))), "resets again"),
        "unplugged": (probe(outward=in_mid_run(pull)), "unplugged"),
    }
    runs = {}
    for name, (firmware, _) in boards.items():
        board = "nrf52840dk" if name == "other-board" else "atmega2560"
        add_unit(daemon, plug(firmware, name).link, name, dialect="tare", board=board)
        runs[name] = submit(daemon, name, quick=True)
    flood = submit(daemon, add_unit(daemon, "exec:yes | head -c 5000000; cat", dialect="tare"))

    for name, (_, cause) in boards.items():
        run = daemon.finished(runs[name])
        assert run["status"] == "failed" and cause in run["error"], name
        assert run["attempts"] == (2 if name == "unplugged" else 1), name
    assert daemon.finished(flood)["status"] == "failed"
    assert daemon.get(PROFILE) == before


def test_a_board_that_resets_is_tried_again_if_a_hook_can_reset_it(daemon, plug):
    port = plug(probe(outward=in_mid_run(lambda data: None, once=True)))
    run = daemon.run(add_unit(daemon, port.link, dialect="tare", hooks={"reset": ":"}), quick=True)
    assert (run["status"], run["attempts"]) == ("done", 2), run
    assert "reset" in " ".join(run["warnings"])
