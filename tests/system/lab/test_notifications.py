"""--on-event: what it hears of, and that it hears of it whatever happens."""
import json
import re
import resource

from lab import ROOT, wait_for
from rig import add_unit, lines_of, riot
from service import FAILING_UNIT

pytest_plugins = ["client_fixtures", "rig_fixtures"]


def drift(daemon, serve):
    daemon.run(add_unit(daemon, serve(riot(set_us=10)).link))
    daemon.tare("unit", "set", "unit", "--link", serve(riot(set_us=40)).link)
    daemon.run("unit")


def heard(scratch):
    return [json.loads(line) for line in lines_of(scratch / "events")]


def held(scratch):
    """A command that takes its event once the file "gate" exists."""
    return f"touch {scratch}/begun; until [ -e {scratch}/gate ]; do sleep .02; done; " \
        f"cat >>{scratch}/events"


def test_failed_runs_and_changes_of_health_reach_the_command(start_daemon, scratch, serve):
    events = scratch / "events"
    daemon = start_daemon("--on-event", f'{{ cat; echo "$TARE_EVENT $TARE_SUMMARY"; }} >>{events}')
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT,
                              "hooks": {"reset": "echo '$(echo x) \"'; false"}})
    failed = daemon.run("u")
    drift(daemon, serve)
    daemon.stop()
    lines = lines_of(events)
    run, health = (json.loads(line) for line in lines[:4:2])
    assert run["data"]["error"] == failed["error"] and '$(echo x) "' in run["text"]
    assert (health["data"]["revision"], health["data"]["health"]) == (2, "drifted")
    assert lines[1:4:2] == [f"run {run['text']}", f"health {health['text']}"]


def test_a_command_that_hangs_or_fails_holds_nothing_up(start_daemon, scratch):
    script = f"""case $TARE_SUMMARY in
        "run 1 "*) sleep 600;;
        "run 2 "*) echo no route >&2; exit 7;;
        *) cat >{scratch}/third;; esac"""
    daemon = start_daemon("--on-event", script, "--event-timeout", 2)
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT})
    assert [daemon.run("u")["status"] for _ in range(3)] == ["failed"] * 3
    wait_for(lambda: lines_of(scratch / "third"), "the third event")
    log = daemon.log.read_text()
    assert "timed out; the event was: run 1 " in log and "status 7: no route" in log


def test_the_manuals_webhook_gets_the_event(start_daemon, stand_in):
    command = re.search(r"^curl .*@- ", (ROOT / "docs/operating.md").read_text(), re.M)[0]
    stand_in.routes["/hook"] = {}
    daemon = start_daemon("--on-event", f"{command} --noproxy '*' {stand_in.url}/hook")
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT})
    daemon.run("u")
    (method, _, headers), = wait_for(lambda: stand_in.seen, "the webhook")
    assert method == "POST" and int(headers["Content-Length"]) > 100


def test_an_event_outlives_kills_and_stops_and_then_is_not_repeated(start_daemon, scratch, serve):
    daemon = start_daemon("--on-event", held(scratch), "--event-timeout", 1)
    drift(daemon, serve)
    for end in daemon.kill, daemon.stop, daemon.kill:
        end()
        daemon.start()
    (scratch / "gate").touch()
    wait_for(lambda: heard(scratch), "the event")
    daemon.stop()
    daemon.start().stop()
    assert [event["data"]["health"] for event in heard(scratch)] == ["drifted"]


def test_no_run_that_has_failed_loses_its_event_to_a_kill(start_daemon, scratch):
    daemon = start_daemon("--on-event", f'line=$(cat) && echo "$line" | grep . >>{scratch}/events')
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT})
    for _ in range(5):
        runs = [daemon.post("/v1/units/u/runs", {})["id"] for _ in range(8)]
        daemon.finished(runs[3])
        daemon.kill()
        daemon.start()
    wait_for(lambda: {event["data"]["id"] for event in heard(scratch)} == set(range(1, 41)),
             "an event of each run")


def test_a_command_that_fails_is_tried_again_at_growing_pauses(start_daemon, scratch):
    tries = scratch / "tries"
    daemon = start_daemon("--on-event", f"cat >>{scratch}/events; cut -d' ' -f1 /proc/uptime "
                          f">>{tries}; [ $(wc -l <{tries}) = 3 ]")
    daemon.run(daemon.post("/v1/units", {"name": "u", **FAILING_UNIT})["name"])
    wait_for(lambda: len(lines_of(tries)) == 3, "three tries")
    first, second, third = map(float, lines_of(tries))
    assert second - first > 0.9 and third - second > 1.9
    assert len({event["id"] for event in heard(scratch)}) == 1


def test_failing_trials_neither_crowd_out_nor_hold_up_a_change_of_health(start_daemon, scratch,
                                                                         serve):
    daemon = start_daemon("--on-event", held(scratch), "--event-timeout", 600)
    daemon.post("/v1/units", {"name": "u", "link": f"serial:{daemon.log}"})  # It fails at once.
    for _ in range(1050):
        last = daemon.post("/v1/units/u/runs", {"trial": True})["id"]
    daemon.finished(last)
    drift(daemon, serve)
    (scratch / "gate").touch()
    wait_for(lambda: len(heard(scratch)) > 1, "two events")
    assert [event["event"] for event in heard(scratch)[:2]] == ["run", "health"]
    daemon.kill()


def test_on_a_full_disk_an_event_is_neither_lost_nor_repeated(start_daemon, scratch):
    daemon = start_daemon("--on-event", "ulimit -Sf unlimited; " + held(scratch))
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT})
    daemon.run("u")
    daemon.run("u")
    wait_for((scratch / "begun").exists, "the command")
    room = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (4096, room[1]))
    assert daemon.request("POST", "/v1/units/u/runs", {}).status == 507
    (scratch / "gate").touch()
    wait_for(lambda: "events wait for the store" in daemon.log.read_text(), "the full disk")
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, room)
    wait_for(lambda: len(heard(scratch)) > 1, "the second event")
    daemon.stop()
    assert [event["data"]["id"] for event in heard(scratch)] == [1, 2]
