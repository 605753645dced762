"""The queue: order, parallel units, cancelling, retries, schedules, and surviving kill -9."""
import binascii
import contextlib
import random
import re
import sqlite3
import time

import rig
from lab import wait_for
from rig import Gate, add_unit, lines_of, riot, submit

pytest_plugins = ["rig_fixtures"]


def statuses(daemon, runs):
    return [daemon.get(f"/v1/runs/{run}")["status"] for run in runs]


def test_units_run_in_parallel_and_each_one_run_at_a_time(daemon, plug):
    gate = Gate()
    units = [add_unit(daemon, plug(riot(midway=gate), f"tty{n}").link, f"u{n}") for n in range(8)]
    firsts, seconds = ([submit(daemon, unit) for unit in units] for _ in range(2))
    gate.reached(8)
    assert statuses(daemon, firsts + seconds) == ["running"] * 8 + ["queued"] * 8
    gate.open()
    assert {daemon.finished(run)["status"] for run in firsts + seconds} == {"done"}


def test_a_cancelled_run_stays_cancelled_and_frees_its_unit(daemon, serve):
    gate = Gate()
    add_unit(daemon, serve(riot(midway=gate)).link)
    runs = [submit(daemon) for _ in range(4)]
    gate.reached()
    for run in (runs[1], runs[0]):
        daemon.post(f"/v1/runs/{run}/cancel", {})
    gate.reached(2)
    daemon.post(f"/v1/runs/{runs[2]}/cancel", {})
    daemon.kill()
    gate.open()
    daemon.start().finished(runs[3])
    assert statuses(daemon, runs) == ["cancelled"] * 3 + ["done"]
    assert daemon.get(f"/v1/runs/{runs[1]}").get("attempts", 0) == 0


def pull(cable):
    raise rig.Unplugged


def test_a_link_that_keeps_breaking_gets_three_attempts(daemon, serve):
    server = serve(riot(midway=pull))
    run = daemon.run(add_unit(daemon, server.link))
    assert (run["status"], run["attempts"], len(server.clients)) == ("failed", 3, 3)
    assert f"127.0.0.1:{server.port}" in run["error"]


def hasten(requests):
    """Makes the probe take 30 us more off each timer than it is told to."""
    def rewrite(match):
        line = b"%s%d%s" % (match[1], int(match[2]) + 30, match[3])
        return b"%s *%04X" % (line, binascii.crc_hqx(line, 0xFFFF))
    return re.sub(rb"(\S*tare 1 \d+ \d+ use \d+ )([1-9]\d*)([ \d]*) \*\w{4}", rewrite, requests)


def test_a_schedule_finds_a_profile_that_became_unsafe(daemon, plug):
    port = plug(rig.probe())
    assert daemon.run(add_unit(daemon, port.link, dialect="tare"), quick=True)["status"] == "done"
    profile = "/v1/boards/atmega2560/clocks/usec/profile"
    assert daemon.get(profile)["health"] == "ok"
    port.unplug()
    plug(rig.probe(inward=hasten))
    assert daemon.request("PATCH", "/v1/units/unit", {"verify_every_s": 2}).status == 200
    wait_for(lambda: daemon.get(profile)["health"] == "unsafe", "the scheduled verification")
    assert daemon.get("/v1/runs")["items"][0]["kind"] == "verify"
    assert daemon.get(profile)["revision"] == 1


def test_a_dialect_that_cannot_verify_takes_no_schedule(daemon):
    add_unit(daemon, "exec:cat")
    reply = daemon.request("PATCH", "/v1/units/unit", {"verify_every_s": 60})
    assert reply.status == 422 and "cannot verify" in reply.json["detail"]


def test_nothing_acknowledged_is_lost_to_kills_at_random_points(daemon, serve, scratch):
    chance, accepted, ended = random.Random(7), [], {}
    units = [add_unit(daemon, serve(riot(line_s=0.005)).link, f"u{n}", hooks={
        name: f"echo {name} >>{scratch}/$TARE_UNIT" for name in ("acquire", "release")})
        for n in range(3)]
    for _ in range(15):
        accepted += [submit(daemon, unit) for unit in chance.sample(units, 2)]
        time.sleep(chance.uniform(0, 0.5))
        ended |= {run["id"]: run for run in daemon.get("/v1/runs?limit=100")["items"]
                  if run["status"] not in ("queued", "running") and run["id"] not in ended}
        daemon.kill()
        daemon.start()

    runs = {run: daemon.finished(run) for run in accepted}
    for run in runs.values():
        assert ended.get(run["id"], {}).items() <= run.items()
        if run["status"] == "done":
            assert run["results"] and daemon.get(f"/v1/runs/{run['id']}/samples")
        else:
            assert (run["status"], run["attempts"]) == ("failed", 3) and "stopped" in run["error"]
    assert any(run["attempts"] > 1 for run in runs.values()), "no kill met a run"
    for unit in units:
        wait_for(lambda: lines_of(scratch / unit)[-1] == "release", "the last release")
        assert "acquire acquire" not in " ".join(lines_of(scratch / unit))
    daemon.stop()
    with contextlib.closing(sqlite3.connect(daemon.state / "tare.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_cancels_at_random_points_leave_nothing_behind(daemon, plug, serve, scratch, refusing_port):
    """Under the sanitizers, this tears each step of each kind of link down halfway."""
    chance = random.Random(11)
    links = [plug(rig.silent).link, serve(rig.silent).link, "exec:cat", f"serial:{scratch}/absent",
             f"rfc2217:127.0.0.1:{serve(rig.silent).port}", f"tcp:127.0.0.1:{refusing_port}"]
    hooks = {"acquire": f"echo acquire >>{scratch}/$TARE_UNIT; sleep 600 &", "reset": ":",
             "release": f"echo release >>{scratch}/$TARE_UNIT"}
    units = [add_unit(daemon, link, f"u{n}", hooks=hooks if n % 2 else {})
             for n, link in enumerate(links + links[::-1])]
    for _ in range(100):
        run = submit(daemon, chance.choice(units))
        time.sleep(chance.choice([0, 0.002, 0.03]) * chance.random())
        assert daemon.post(f"/v1/runs/{run}/cancel", {})["status"] == "cancelled"
    wait_for(lambda: not rig.children_of(daemon), "the daemon to reap")
    for unit in units:
        submit(daemon, unit)
    daemon.stop()
    calls = [" ".join(lines_of(scratch / unit)) for unit in units]
    assert any(calls)
    assert not [text for text in calls if "acquire acquire" in text or text.endswith("acquire")]


def test_runs_leave_no_descriptor_or_process_behind(daemon, plug, serve):
    links = [plug(riot()).link, serve(riot()).link, "exec:exit 1"]
    units = [add_unit(daemon, link, f"u{n}", hooks={"acquire": ":", "release": ":"})
             for n, link in enumerate(links)]

    def round_of(count):
        runs = [submit(daemon, unit) for unit in units for _ in range(count)]
        return [daemon.finished(run)["status"] for run in runs]
    round_of(2)
    before = rig.descriptors_of(daemon)
    assert round_of(6) == ["done"] * 12 + ["failed"] * 6
    wait_for(lambda: rig.descriptors_of(daemon) <= before + 2, "descriptors to be closed")
    assert not rig.children_of(daemon)
