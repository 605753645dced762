"""A full disk refuses writes by name, loses nothing, and needs no restart afterwards."""
import errno
import resource
import subprocess
from pathlib import Path

import pytest

from lab import BIN, Daemon, sim_link, wait_for
from service import FAILING_UNIT, PROFILE, import_table, sql, table

PRIVATE = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
MOUNT = 'mount -t tmpfs -o size=6m none "$1"'
STORE = "/v1/imports?board=uno&clock=usec"


@pytest.fixture
def cramped(scratch):
    """A daemon on a small file system of its own, which shows through its root folder."""
    daemon = Daemon(scratch / "disk")
    daemon.state.mkdir()
    if subprocess.run([*PRIVATE, MOUNT, "-", daemon.state], capture_output=True).returncode:
        pytest.skip("no private mounts here")
    with open(daemon.log, "wb") as log:
        daemon.process = subprocess.Popen(
            [*PRIVATE, MOUNT + ' && exec "$2" --state "$1"', "-", daemon.state, BIN / "tared"],
            stderr=log)
    daemon.disk = Path(f"/proc/{daemon.process.pid}/root{daemon.state}")
    daemon.socket = daemon.disk / "tared.sock"
    wait_for(lambda: b"is ready" in daemon.log.read_bytes(), "the daemon")
    yield daemon
    daemon.stop()


def fill(disk):
    with pytest.raises(OSError) as failure:
        (disk / "filler").write_bytes(bytes(7 << 20))
    assert failure.value.errno == errno.ENOSPC


def assert_full(reply):
    assert reply.status == 507 and "the disk is full" in reply.json["detail"], reply.body


def add_units_until_refused(daemon):
    for number in range(5000):
        name = f"n{number:04}"
        reply = daemon.request("POST", "/v1/units", {"name": name, **FAILING_UNIT,
                                                     "hooks": {"reset": "x" * 2000}})
        if reply.status != 201:
            assert_full(reply)
            return number
    raise AssertionError("the disk never filled")


def assert_whole(daemon, scratch):
    daemon.post("/v1/backups", {"path": str(scratch / "copy.db")})
    assert sql(scratch / "copy.db", "PRAGMA integrity_check") == [("ok",)]
    assert sql(scratch / "copy.db", "SELECT * FROM originals WHERE run IS NULL") == []


def test_writes_are_refused_and_reads_go_on(cramped, scratch):
    import_table(cramped, 9)
    profile = cramped.get(PROFILE)
    large = table(20) + b"\n" * (8 << 20)
    for body in (large, iter([large])):  # With its length stated, and without.
        assert_full(cramped.request("POST", STORE, body))
    fill(cramped.disk)
    assert_full(cramped.request("POST", STORE, table(20, 60000)))
    assert_full(cramped.request("POST", "/v1/backups", {"path": str(cramped.state / "copy.db")}))
    assert not list(cramped.disk.glob("*partial*"))
    added = add_units_until_refused(cramped)
    assert cramped.get("/v1/status")["units"] == added
    assert cramped.get(PROFILE + "?revision=1") == profile

    (cramped.disk / "filler").unlink()
    assert import_table(cramped, 20)["results"][0]["revision"] == 2
    assert not list(cramped.disk.glob("copy*"))
    assert_whole(cramped, scratch)


def test_a_run_whose_results_find_no_room_is_not_called_done(cramped, scratch):
    gate = scratch / "gate"
    pause = f"touch {gate}; while [ -e {gate} ]; do sleep .05; done"
    cramped.post("/v1/units", {"name": "m", "origin": "simulator", "link": sim_link(),
                               "hooks": {"reset": pause}})
    run = cramped.post("/v1/units/m/runs", {"quick": True, "clock": "usec"})["id"]
    wait_for(gate.exists, "the run to start")
    fill(cramped.disk)
    add_units_until_refused(cramped)
    gate.unlink()
    wait_for(lambda: "waits to be stored" in cramped.log.read_text()
             or "finished_at" in cramped.get(f"/v1/runs/{run}"), "the run's end")
    (cramped.disk / "filler").unlink()

    ended = cramped.finished(run)
    has_profile = cramped.request("GET", "/v1/boards/atmega2560").status == 200
    assert has_profile == (ended["status"] == "done") == bool(ended["results"])
    assert has_profile or "the disk is full" in ended["error"]
    assert_whole(cramped, scratch)


def test_tokens_images_lab_files_and_retractions_are_stored_whole_or_not_at_all(cramped, scratch):
    cramped.post("/v1/units", {"name": "u", **FAILING_UNIT, "hooks": {"flash": ":"}})
    import_table(cramped, 9)
    fill(cramped.disk)
    add_units_until_refused(cramped)
    before = cramped.get("/v1/lab")
    lab = {"units": [{"name": f"m{n}", **FAILING_UNIT, "hooks": {"reset": "x" * 2000}}
                     for n in range(400)]}
    assert_full(cramped.request("PUT", "/v1/lab?prune=1", lab))
    assert_full(cramped.request("POST", "/v1/units/u/uploads", bytes(500000)))
    replies = [cramped.request("POST", "/v1/tokens", {"name": f"{n:060}", "role": "trial"})
               for n in range(200)]
    assert_full(next(reply for reply in replies if reply.status != 201))
    assert len(cramped.get("/v1/tokens")["items"]) == sum(r.status == 201 for r in replies)
    assert cramped.get("/v1/lab") == before and len(cramped.get("/v1/runs")["items"]) == 1
    assert_full(cramped.request("PUT", "/v1/runs/1/retraction"))
    assert "retracted_at" not in cramped.get("/v1/runs/1") and cramped.get(PROFILE)
    assert not list(cramped.disk.glob("images/*"))

    (cramped.disk / "filler").unlink()
    assert cramped.request("PUT", "/v1/lab?prune=1", lab).status == 200
    assert_whole(cramped, scratch)


def test_a_limit_on_file_size_is_a_full_disk_too(daemon, scratch):
    import_table(daemon, 9)
    hard = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (400000, hard))
    assert_full(daemon.request("POST", STORE, table(20, 60000)))
    added = add_units_until_refused(daemon)
    daemon.kill()
    assert daemon.start().get("/v1/status")["units"] == added
    assert daemon.get(PROFILE)["revision"] == 1
    assert_whole(daemon, scratch)
