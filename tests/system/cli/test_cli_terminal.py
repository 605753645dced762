"""The client on a terminal: the prompt, the progress bar, colour and completion."""
import os
import re

import pytest

from client_lab import add_waiting_unit, write_table
from lab import BIN, ROOT, tare

pytest_plugins = ["client_fixtures"]
pytestmark = pytest.mark.usefixtures("own_home")

COMPLETION = ROOT / "libclient" / "completion"


def at_prompt(screen, keys, prompt="tare> "):
    screen.expect(prompt)
    screen.wait_for_editor()
    screen.type(keys)


def test_the_prompt_completes_runs_and_remembers(daemon, terminal, scratch):
    add_waiting_unit(daemon, "bench-7")
    write_table(scratch / "my table.csv", 20)
    screen = terminal("--url", daemon.url)

    at_prompt(screen, "un\t")
    screen.expect("unit  unpin")
    screen.type("i\tsh\tbe\t\n")
    screen.expect("Hook acquire +sleep 100")
    at_prompt(screen, f"tare imp\t--dry\t{scratch}/my\t\n")
    screen.expect("read, and not stored")
    at_prompt(screen, "profile 'open\n")
    screen.expect("inside a quote")
    at_prompt(screen, "statsu\n")
    screen.expect('did you mean "tare status"')
    at_prompt(screen, "\x04")
    assert screen.finish() == 0

    screen = terminal("--url", daemon.url)
    at_prompt(screen, "\x1b[A" * 4 + "\n")
    screen.expect("Hook acquire")
    at_prompt(screen, "quit\n")
    assert screen.finish() == 0


def test_ctrl_c_cancels_the_run_and_keeps_the_prompt(daemon, terminal):
    add_waiting_unit(daemon)
    screen = terminal("--url", daemon.url)

    at_prompt(screen, "calibrate waiting\n")
    screen.expect(r"waiting  ░+ +0 %  acquire")
    screen.type("\x03")
    screen.expect("run 1 was cancelled")
    at_prompt(screen, "runs\n")
    screen.expect("1 +calibrate +waiting +cancelled")
    at_prompt(screen, "exit\n")
    assert screen.finish() == 0


def test_ctrl_c_cancels_every_run_that_is_waited_for(daemon, terminal):
    add_waiting_unit(daemon, "one")
    add_waiting_unit(daemon, "two")
    screen = terminal("--url", daemon.url, "calibrate", "--all")
    screen.expect("one .*acquire\ntwo .*acquire")
    screen.type("\x03")
    assert screen.finish() == 1
    assert [run["status"] for run in daemon.get("/v1/runs")["items"]] == ["cancelled"] * 2


def test_the_bar_shows_the_time_left_and_is_taken_away(stand_in, terminal):
    run = {"id": 1, "unit": "mega", "status": "running",
           "progress": {"stage": "verifying", "fraction": 0.5, "eta_s": 74.2}}
    stand_in.routes["/v1/runs/1"] = run
    screen = terminal("--url", stand_in.url, "run", 1, "--wait")
    screen.expect("mega  █{12}░{12}  50 %  verifying, 1 min 15 s left")
    stand_in.routes["/v1/runs/1"] = {**run, "status": "done"}
    assert screen.finish() == 0
    assert b"\x1b[1A\x1b[J" in screen.raw


def test_a_real_calibration_fills_the_bar(daemon, start_sim, terminal):
    daemon.tare("unit", "add", "mega", f"serial:{start_sim('--realtime')}", "--origin", "simulator")
    screen = terminal("--url", daemon.url, "calibrate", "mega", "--quick", "--clock", "usec")
    screen.expect(r"mega  █+░+ +\d+ %")
    screen.expect("Never early")
    assert screen.finish() == 0


def test_a_capture_is_asked_for_before_and_after_the_run(stand_in, terminal, scratch):
    stand_in.routes = {"/v1/units/u": {"name": "u"},
                       "/v1/units/u/runs": {"id": 7, "status": "done"},
                       "/v1/imports": {"run": {"id": 8, "status": "done"}}, "/v1/status": {}}
    screen = terminal("--url", stand_in.url, "verify", "u", "--capture", scratch / "pin.sr",
                      "--channel", "D 0")
    screen.expect("Start the analyser")
    assert [method for method, _, _ in stand_in.seen] == ["GET"]
    screen.type("\n")
    screen.expect("save its capture")
    (scratch / "pin.sr").write_text("saved only now")
    screen.type("\n")
    assert screen.finish() == 0
    assert stand_in.seen[-1][1] == "/v1/imports?run=7&channel=D%200&name=pin.sr"


def test_colour_and_width_follow_the_terminal(daemon, terminal, monkeypatch, scratch):
    daemon.post("/v1/units", {"name": "a", "link": "exec:" + "x" * 200, "origin": "simulator"})
    screen = terminal("--url", daemon.url, "unit", "list", columns=60)
    assert screen.finish() == 0
    assert b"\x1b[33msimulator" in screen.raw
    assert max(map(len, screen.text.splitlines())) == 60
    assert "x" * 200 in daemon.tare("unit", "list").stdout

    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("LC_ALL", "C")
    daemon.tare("import", write_table(scratch / "a.csv", 20), "--board", "demo")
    screen = terminal("--url", daemon.url, "profile", "demo")
    assert screen.finish() == 0
    assert b"\x1b" not in screen.raw and screen.raw.isascii() and b"20 us" in screen.raw


def test_raw_bytes_are_kept_from_the_terminal(terminal):
    screen = terminal("run", 1, "--original")
    assert screen.finish() == 2 and "redirect" in screen.text


def test_completion_knows_commands_options_and_names(daemon, scratch):
    daemon.tare("import", write_table(scratch / "a.csv", 20), "--board", "demo")
    for line, expected in {
        "ca": "calibrate cancel",
        "unit s": "show set",
        "profile d": "diff demo",
        "profile history demo ": "usec",
        "help unit a": "add",
        "calibrate --r": "--rate-seconds",
        "gen demo --format=c": "--format=c --format=cmake",
        "history demo --build ": "unknown",
        "run ": "1",
        "import a b ": ":files",
    }.items():
        done = tare("__complete", "--url", daemon.url, *line.split(" "))
        assert done.stdout.split() == expected.split(), line
    assert tare("__complete", "verify", "").stderr == ""


@pytest.mark.parametrize("shell, setup", [
    (["bash", "--norc", "-i"], f"source {COMPLETION}/tare.bash"),
    (["zsh", "-f", "-i"], f"fpath+={COMPLETION}; autoload compinit; compinit -u -D"),
])
def test_the_shells_complete(daemon, terminal, scratch, monkeypatch, shell, setup):
    add_waiting_unit(daemon, "bench-7")
    write_table(scratch / "table.csv", 20)
    monkeypatch.setenv("PATH", f"{BIN}:{os.environ['PATH']}")
    screen = terminal(*shell[1:], program=shell[0], columns=400)
    screen.type(f"{setup}; PS1=re''ady:\n")

    at_prompt(screen, f"tare --url {daemon.url} unit sh\tbe\t\n", "ready:")
    screen.expect("Hook acquire")
    at_prompt(screen, f"tare --url {daemon.url} imp\t--origin=ho\t--dry\t", "ready:")
    screen.type(f"{scratch}/ta\t\n")
    screen.expect(re.escape("table.csv: read, and not stored"))
