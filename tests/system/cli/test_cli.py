"""The shell client's commands, against a real daemon."""
import json
import os
import re
import signal
import subprocess

import pytest

from client_lab import add_waiting_unit, write_table
from lab import BIN, free_port, sim_link, tare, wait_for

pytest_plugins = ["client_fixtures"]
pytestmark = pytest.mark.usefixtures("own_home")


def test_units_are_added_changed_and_removed(daemon, scratch):
    assert "No units yet" in daemon.tare("unit", "list").stdout
    unit = daemon.tare_json("unit", "add", "a", "serial:tty", "--baud=9600", "--verify-every",
                            "12h", "--hook", "reset=echo a=b", "--hook", "flash=true", cwd=scratch)
    assert unit["link"] == f"serial:{scratch}/tty"
    assert (unit["baud"], unit["verify_every_s"]) == (9600, 43200)
    assert unit["hooks"] == {"reset": "echo a=b", "flash": "true"}
    assert "every 12 h" in daemon.tare("unit", "show", "a").stdout

    unit = daemon.tare_json("unit", "set", "a", "--hook", "flash=", "--verify-every", "0")
    assert unit["hooks"] == {"reset": "echo a=b"} and unit["baud"] == 9600
    assert "verify_every_s" not in unit
    daemon.tare("unit", "add", "a", "serial:/elsewhere", status=4)
    assert daemon.tare_json("unit", "rm", "a") == {"removed": "a"}
    assert daemon.tare_json("unit", "list") == []


def test_lists_go_past_a_page(daemon):
    names = [f"u{number:03}" for number in range(130)]
    for name in names:
        daemon.post("/v1/units", {"name": name, "link": "exec:true", "origin": "host"})
    assert [unit["name"] for unit in daemon.tare_json("unit", "list")] == names


def test_calibrate_profile_and_verify(daemon):
    daemon.tare("unit", "add", "mega", sim_link(), "--origin", "simulator")
    run = daemon.tare_json("calibrate", "mega", "--clock", "usec")
    profile = daemon.tare_json("profile", "atmega2560")
    assert profile == daemon.get("/v1/boards/atmega2560/clocks/usec/profile")
    assert run["status"] == "done" and run["results"][0]["adjust"] == profile["adjust"]

    shown = daemon.tare("profile", "atmega2560").stdout
    assert f"Never early in {profile['verification']['samples']:,} tries of up to" in shown
    assert re.search(rf"set +{profile['adjust']['set']} µs", shown)
    for part in "simulator", "█", "Model", "Where the time goes", "50 × 20 ms", "cpu_hz=16000000":
        assert part in shown
    assert "\x1b" not in shown
    leads, constants = (daemon.tare(*"".join(line).split()).stdout
                        for line in re.findall(r"tare (gen .*) -o \S+(.*)", shown))
    assert "TARE_USEC_LEAD_SET" in leads and "TARE_USEC_ADJUST_SET" in constants

    passed = daemon.tare("verify", "mega", "--quick", "--clock", "usec")
    assert "passed" in passed.stdout and "95 % confidence" in passed.stdout
    assert "no constants baked in" in passed.stderr
    greedy = f"set={profile['adjust']['set'] + 30},sleep=0"
    failed = daemon.tare("verify", "mega", "--quick", "--clock=usec", "--adjust", greedy, status=4)
    assert re.search(r"Early in [\d,]+ of", failed.stdout) and "Periodic" in failed.stdout
    assert "fired early" in daemon.tare("runs", "--limit", "1").stdout
    assert daemon.tare("run", run["id"], "--samples").stdout.count("\n") > 3000


def test_a_capture_tightens_the_profile(daemon, start_sim, scratch):
    capture = scratch / "pin.vcd"
    daemon.tare("unit", "add", "mega", f"serial:{start_sim('--vcd', capture)}", "--origin",
                "simulator")
    before = daemon.run("mega", quick=True, clock="usec")["results"][0]["adjust"]["set"]

    done = daemon.tare("verify", "mega", "--quick", "--capture", capture, "--channel", "PB0",
                       stdin=subprocess.DEVNULL)
    assert "True lateness by the pin" in done.stdout and "bias" in done.stdout
    profile = daemon.tare_json("profile", "atmega2560")
    assert profile["verification"]["reference"] == "pin" and profile["adjust"]["set"] > before

    hint = daemon.tare("verify", "mega", "--quick", "--marker").stderr
    run = re.search(r"tare import FILE --run (\d+)", hint)[1]
    assert "the marker pin" in daemon.tare("import", capture, "--run", run).stdout


def test_one_failing_unit_does_not_hide_the_others(daemon):
    daemon.tare("unit", "add", "good", sim_link(), "--origin", "simulator")
    daemon.tare("unit", "add", "bad", "exec:true", "--origin", "host", "--hook",
                "acquire=echo the lab is closed; exit 3")
    assert "did you mean good?" in daemon.tare("calibrate", "bad", "godo", status=3).stderr
    assert daemon.get("/v1/runs")["items"] == []

    done = daemon.tare("calibrate", "--all", "--quick", "--clock", "usec", "--json", status=1)
    states = {run["unit"]: run["status"] for run in json.loads(done.stdout)}
    assert states == {"bad": "failed", "good": "done"}
    assert "|   the lab is closed" in done.stderr


def test_flash_names_the_image_from_the_callers_folder(daemon, scratch):
    (scratch / "probe.elf").touch()
    add_waiting_unit(daemon)
    daemon.tare("unit", "set", "waiting", "--hook", "flash=true")
    daemon.tare("calibrate", "waiting", "--flash", "other.elf", cwd=scratch, status=3)
    run = daemon.tare_json("calibrate", "waiting", "--flash", "probe.elf", "--rate-seconds", 7,
                           "--no-wait", cwd=scratch)
    assert run["request"] == {"flash": f"{scratch}/probe.elf", "rate_seconds": 7}
    assert daemon.tare_json("cancel", run["id"])["status"] == "cancelled"
    assert "was cancelled" in daemon.tare("run", run["id"], "--wait", status=1).stderr
    daemon.tare("run", run["id"] + 1, status=3)


def test_history_diff_and_pin(daemon, scratch):
    daemon.tare("import", write_table(scratch / "a.csv", 30), "--board", "demo")
    assert "only revision 1" in daemon.tare("diff", "demo", status=3).stderr
    daemon.tare("import", write_table(scratch / "b.csv", 20), "--board", "demo")

    history = daemon.tare_json("history", "demo")
    assert [each["revision"] for each in history] == [2, 1]
    assert daemon.tare_json("profile", "history", "demo", "usec") == history
    assert re.search(r"overhead_ns.user +30 µs +20 µs +-10 µs", daemon.tare("diff", "demo").stdout)
    changes = daemon.tare_json("profile", "diff", "demo", "usec", 2, 1)["changes"]
    assert {"key": "overhead_ns.user", "from": 20000, "to": 30000} in changes

    daemon.tare("pin", "demo", 1)
    assert daemon.tare_json("profile", "demo")["revision"] == 1
    later = daemon.tare("import", write_table(scratch / "c.csv", 10), "--board", "demo")
    assert "current profile is revision 1 (pinned)" in later.stdout
    assert daemon.tare_json("profile", "unpin", "demo")["revision"] == 3
    daemon.tare("pin", "demo", 9, status=3)
    assert "did you mean demo?" in daemon.tare("profile", "dmeo", status=3).stderr


def test_the_default_clock_is_usec_else_the_only_one(daemon, scratch):
    def add(clock, late_us):
        daemon.tare("import", write_table(scratch / clock, late_us), "--board=b", "--clock", clock)
    add("poll", 1)
    assert daemon.tare_json("profile", "b")["clock"] == "poll"
    add("select", 2)
    assert "poll, select" in daemon.tare("profile", "b", status=2).stderr
    add("usec", 3)
    assert daemon.tare_json("history", "b")[0]["clock"] == "usec"


def test_import_gives_one_object_for_any_number_of_files(daemon, scratch):
    first, second = write_table(scratch / "a & b.csv", 30), write_table(scratch / "b.csv", 20)
    (scratch / "poem").write_text("no figures here\n")

    one = daemon.tare_json("import", "--dry-run", first)
    assert [series["min_ns"] for series in one["series"]] == [30000]
    many = daemon.tare_json("import", "--dry-run", first, scratch / "poem", "-", status=1,
                            input=second.read_text())
    assert [(each["file"], each["min_ns"]) for each in many["series"]] == [(str(first), 30000),
                                                                           ("-", 20000)]
    assert many["channels"] == [] and isinstance(many["warnings"], list)
    assert [each["exit_status"] for each in many["files"]] == [0, 1, 0]
    assert daemon.get("/v1/runs")["items"] == []

    assert "--board" in daemon.tare("import", first, status=2).stderr
    daemon.tare("import", scratch / "missing", status=3)
    daemon.tare("import", scratch, status=2)
    run = daemon.tare_json("import", first, "--board", "demo")["run"]
    assert run["request"]["name"] == first.name
    assert "imported before" in daemon.tare("import", first, "--board", "demo").stdout
    assert daemon.tare("run", run["id"], "--original").stdout == first.read_text()


def test_writing_over_tcp_takes_the_token(start_daemon, scratch):
    token, port = scratch / "token", free_port()
    token.write_text("  0123456789abcdef0123456789abcdef\r\n")
    start_daemon("--listen", f"127.0.0.1:{port}", "--token-file", token)
    large = write_table(scratch / "large.csv", 20)
    large.write_text(large.read_text() + "1000,1030\n" * 200000)
    store = "--url", f"http://127.0.0.1:{port}/", "import", large, "--board", "demo"

    assert "(read-only)" in tare(*store[:2], "status").stdout
    assert "TARE_TOKEN" in tare(*store, status=4).stderr
    assert "200,050" in tare(*store, "--token-file", token).stdout
    tare(*store[:2], "pin", "demo", env={"TARE_TOKEN": token.read_text()})
    (scratch / "edited").write_text(token.read_text(), encoding="utf-8-sig")
    tare(*store[:2], "unpin", "demo", "--token-file", scratch / "edited")
    tare(*store[:2], "ports", "--token-file", token, status=4)


def test_the_users_own_daemon_is_found_without_a_url(start_daemon, monkeypatch):
    daemon = start_daemon(state="tare")
    monkeypatch.delenv("TARE_URL")
    assert daemon.url in tare("status").stdout


def test_backup_takes_a_relative_path(daemon, scratch):
    backup = daemon.tare_json("backup", "copy.db", cwd=scratch)
    assert (scratch / "copy.db").stat().st_size == backup["bytes"]


def test_watch_follows_events_until_interrupted(daemon, spawn, scratch):
    outputs = scratch / "text", scratch / "json"
    with open(outputs[0], "w") as text, open(outputs[1], "w") as lines:
        watchers = [spawn(BIN / "tare", "--url", daemon.url, "watch", *flags, stdout=output)
                    for output, flags in ((text, []), (lines, ["--lines"]))]
    add_waiting_unit(daemon)

    def both_listen():
        daemon.request("PATCH", "/v1/units/waiting", {"baud": 9600})
        return all(output.read_text() for output in outputs)
    wait_for(both_listen, "the watchers")
    daemon.tare("import", write_table(scratch / "a.csv", 20), "--board", "demo")
    wait_for(lambda: "demo usec, revision 1: unverified" in outputs[0].read_text(), "the event")
    watchers[0].send_signal(signal.SIGINT)
    assert watchers[0].wait(60) == 0
    daemon.stop()
    assert watchers[1].wait(60) == 5
    events = [json.loads(line) for line in outputs[1].read_text().splitlines()]
    assert [each["data"]["board"] for each in events if each["event"] == "profile"] == ["demo"]


@pytest.mark.parametrize("line, words", [
    ("", "name a command"),
    ("calibarte x", 'did you mean "tare calibrate"?'),
    ("unit lsit", 'did you mean "tare unit list"?'),
    ("calibrate x --qick", "did you mean --quick?"),
    ("calibrate x --all", "not both"),
    ("calibrate x --clock", "--clock takes a value"),
    ("calibrate x --quick=no", "takes no value"),
    ("unit add x", "needs LINK"),
    ("unit add x y --origin moon", "one of hardware|host"),
    ("unit add x y --hook boot=z", "acquire, flash, reset or release"),
    ("unit add x y --baud 96OO", "whole number"),
    ("unit set x", "name what to change"),
    ("verify x --adjust set=1,slep=2", "slep=2"),
    ("verify x --adjust set=-1", "from 0 to"),
    ("verify x --clock a --clock b", "twice"),
    ("import x --request 500", "with its unit"),
    ("status now", 'no use for "now"'),
    ("status --timeout 0", "--timeout"),
    ("status --url lab:8080", "not a daemon's URL"),
])
def test_a_wrong_call_exits_2_and_names_the_cause(line, words):
    done = tare("--json", *line.split(), status=2, stdin=subprocess.DEVNULL)
    assert words in done.stderr
    assert json.loads(done.stdout)["exit_status"] == 2


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_is_lost_is_a_failure():
    with open("/dev/full", "w") as full:
        assert subprocess.run([BIN / "tare", "help"], stdout=full).returncode == 1
