"""RIOT's test firmware, replayed over a pty."""
import os
import pty
import select
import threading
import tty
from itertools import product

import pytest

import rig
from importing import FIXTURES, shared, warned

pytest_plugins = ["rig_fixtures"]

HELP = b"Help: Press s to start test, r to print it is ready\n"


class Board(threading.Thread):
    """Answers each byte that it is sent with what `answer` returns for it."""

    def __init__(self, answer):
        super().__init__()
        self.answer, self.heard, self.stopping = answer, b"", threading.Event()
        self.master, self.slave = pty.openpty()
        tty.setraw(self.slave)

    def run(self):
        while not self.stopping.is_set():
            if select.select([self.master], [], [], 0.05)[0]:
                self.heard += os.read(self.master, 1)
                os.write(self.master, self.answer(self.heard))


def with_handshake(console):
    test = console.split(b"START\n")[-1]
    replies = {b"r": b"READY\n", b"s": b"START\n" + test}
    return lambda heard: replies.get(heard[-1:], b"")


def once(console, then=lambda heard: b""):
    """The daemon's first byte stands in for the reset that opening a port causes."""
    return lambda heard: console if len(heard) == 1 else then(heard)


@pytest.fixture
def drive(daemon):
    boards = []

    def start(answer, *flags, **job):
        boards.append(Board(answer))
        boards[-1].start()
        name = f"u{len(boards)}"
        daemon.tare("unit", "add", name, f"serial:{os.ttyname(boards[-1].slave)}", "--dialect",
                    "riot", "--origin", "simulator", *flags)
        return daemon.run(name, **job)
    yield start
    for board in boards:
        board.stopping.set()
        board.join()
        os.close(board.master)
        os.close(board.slave)


def own(name):
    return (FIXTURES / name).read_bytes()


def adjust(run):
    assert run["status"] == "done", run
    [result] = run["results"]
    assert result["status"] == "unverified" and warned(result, "can make timers early")
    return result["adjust"]


def test_each_test_runs_after_the_handshake(daemon, drive):
    assert adjust(drive(with_handshake(own("ztimer/form5.log")))) == {"set": 31, "sleep": 45}
    assert daemon.tare_json("profile", "demo-board")["overhead_ns"] == {"irq": 31000, "user": 76000}
    for console, expected in [(own("usleep/with_offset.log"), {"sleep": 51}),
                              (own("ondemand/megahertz.log"), {"clock_start": 23}),
                              (b"min=17 max=19 avg=17\n", {"set": 17}),
                              (b"ZTIMER_USEC->adjust = 9\nmin=0 max=0 avg_diff=0\n", {"set": 9})]:
        assert adjust(drive(with_handshake(console), "--board", "b")) == expected


def test_a_console_is_not_taken_for_mail(drive):
    console = own("ztimer/form5.log").replace(b"min=", b"[worker=09] min=")
    assert adjust(drive(with_handshake(console))) == {"set": 31, "sleep": 45}


def test_other_ways_to_start(drive):
    test = own("ztimer/form5.log").split(b"START\n")[1]
    expected = {"set": 31, "sleep": 45}
    assert adjust(drive(once(b"\f\r\n" + test.replace(b"\n", b"\r\n")))) == expected
    assert adjust(drive(once(b"> ", then=lambda heard: test * (len(heard) == 2)))) == expected

    commands = {b"r\n": b"r\r\nREADY\n> ", b"s\n": b"s\r\nSTART\n" + test + b"> "}
    assert adjust(drive(lambda heard: commands.get(heard[-2:], b""))) == expected

    before, after = own("usleep/without_offset.log").replace(b"49997", b"50020").split(b"ue\n")
    keyed = once(before + b"ue\n", then=lambda heard: after * heard.endswith(b"a"))
    assert adjust(drive(keyed, "--board", "b")) == {"sleep": 14}


def test_the_tail_of_an_earlier_run_is_not_taken_for_a_result(drive):
    console = own("ztimer/form5.log")
    tail = console[console.index(b"min=45"):].replace(b"45", b"44")
    run = drive(once(tail + HELP, then=with_handshake(console)))
    assert adjust(run) == {"set": 31, "sleep": 45}


def lingering(old, then):
    """A serial server that sends what it has kept, and then is the new image."""
    def firmware(cable):
        cable.write(old)
        then(cable)
    return firmware


def without_handshake(cable):
    cable.wait(seconds=0.8)
    cable.write(report(40))
    rig.silent(cable)


def report(set_us):
    text = rig.REPORT.format(board=rig.BOARD, set=set_us, most=set_us + 4)
    return text.encode().removeprefix(b"START\n")


def test_an_earlier_images_output_is_not_taken_for_the_result(daemon, serve):
    old = report(99)
    leftovers = [old, HELP + b"READY\nSTART\n" + old, old[:old.index(b"min=60")], old + b"> "]
    runs = {rig.submit(daemon, rig.add_unit(daemon, serve(lingering(left, new)).link, f"u{n}")): new
            for n, (left, new) in enumerate(product(leftovers, [rig.riot(), without_handshake]))}
    for number, new in runs.items():
        run = daemon.finished(number)
        assert adjust(run) == {"set": 40, "sleep": 60}
        assert warned(run["results"][0], "cannot be told") == (new is without_handshake)


def test_a_flash_that_leaves_another_riot_on_the_board_fails(daemon, plug, scratch):
    rig.add_unit(daemon, plug(rig.riot()).link, hooks={"flash": ":"})
    for version, status in [("2025.01", "failed"), ("2024.01", "done")]:
        (scratch / "image").write_text(f"\0main(): This is RIOT! (Version: {version})\n\0")
        run = daemon.run("unit", flash=str(scratch / "image"))
        assert run["status"] == status and ("2025.01" in run.get("error", "")) == (status != "done")


def test_failures_name_their_cause(drive):
    stock = with_handshake(own("ztimer/form5.log"))
    for run, cause in [(drive(stock, "--board", "other"), "on demo-board, not on other"),
                       (drive(with_handshake(own("usleep/with_offset.log"))), "--board"),
                       (drive(once(b"shell: command not found: r\n> ")), "shell")]:
        assert run["status"] == "failed" and cause in run["error"], run


def test_public_consoles(drive):
    def replay(name, *flags):
        return drive(with_handshake(shared(f"transcripts/{name}.raw").read_bytes()), *flags)
    assert adjust(replay("mega2560-ztimer_overhead-2022")) == {"set": 132, "sleep": 120}
    assert adjust(replay("mega2560-ztimer_overhead")) == {"set": 144, "sleep": 124}
    assert adjust(replay("mega2560-xtimer_usleep", "--board", "b")) == {"sleep": 26}
    assert adjust(replay("mega2560-ondemand-2MHz", "--board", "b")) == {"clock_start": 34}
    for run, reason in [(replay("mega2560-ondemand-too-coarse", "--board", "b"), "too coarse"),
                        (replay("microbit-ztimer_overhead-noisy"), "noise")]:
        assert run["status"] == "rejected" and reason in run["results"][0]["reason"]
    prompt = drive(once(shared("transcripts/mega2560-shell-prompt.raw").read_bytes()))
    assert prompt["status"] == "failed" and "shell" in prompt["error"]


def test_zeros_are_rejected(drive):
    zeros = own("ondemand/megahertz.log").replace(b" 27", b" 0").replace(b" 4 ", b" 0 ")
    run = drive(with_handshake(zeros.replace(b" 23", b" 0")), "--board", "b")
    assert run["status"] == "rejected" and "too coarse" in run["results"][0]["reason"]
