"""What the first release stored, every later one must open whole."""
import json
import re
import resource
import sqlite3
from contextlib import closing

import pytest

from lab import BIN, ROOT, wait_for
from service import FAILING_UNIT, PROFILE, import_table, sql, tared

VERSION_1 = ROOT / "tests/fixtures/database/version1.sql"
PINNED = "/v1/boards/atmega2560/clocks/usec/profile"
IMPORTED = b"requested_us,actual_us\n1000,1009\n2000,2011\n"


@pytest.fixture
def old(scratch):
    """The database of the state folder "old"."""
    path = scratch / "old/tare.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as database:
        database.executescript(VERSION_1.read_text())
    return path


def assert_holds(new, old):
    """Later versions may add keys, and nothing else."""
    if isinstance(old, dict):
        for key in old:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        assert len(new) == len(old)
        for pair in zip(new, old):
            assert_holds(*pair)
    else:
        assert new == old


def bodies(database, table):
    return [json.loads(body) for body, in sql(database, f"SELECT body FROM {table} ORDER BY id")]


def test_a_version_1_database_opens_whole(old, start_daemon):
    profiles, results = bodies(old, "profiles"), bodies(old, "results")
    daemon = start_daemon("--keep-samples", 0, state="old")
    assert_holds(daemon.get(PINNED), {**profiles[0], "pinned": True})
    assert_holds(daemon.get(PROFILE), profiles[1])
    assert_holds(daemon.get("/v1/units")["items"], [{
        "name": "bench1", "link": "exec:tare-sim --mcu atmega2560 probe.elf", "baud": 115200,
        "board": "atmega2560", "origin": "simulator", "hooks": {"reset": "true"}, "last_run": 1}])
    assert_holds(daemon.get("/v1/runs/1"), {
        "kind": "calibrate", "status": "done", "request": {"quick": True}, "results": results[:1]})
    assert_holds(daemon.get("/v1/runs/1/samples")["items"],
                 [{"request_ns": [1000000, 2000000], "late_ns": [125000, -4000]}])
    assert_holds(daemon.get("/v1/runs/2"), {"kind": "import", "results": results[1:]})
    assert daemon.request("GET", "/v1/runs/2/original").body == IMPORTED

    assert daemon.post("/v1/imports?board=uno&clock=usec", IMPORTED)["duplicate"]
    assert import_table(daemon, 30)["id"] == 3 and daemon.get(PROFILE)["revision"] == 2


def test_an_old_verification_that_did_not_pass_is_among_the_failed(old, start_daemon):
    with closing(sqlite3.connect(old)) as database:
        database.executescript("""
            UPDATE runs SET kind = 'verify' WHERE id = 1;
            UPDATE results SET body = json_set(body, '$.status', 'rejected', '$.reason', 'early')
            WHERE run = 1""")
    failed = start_daemon(state="old").get("/v1/runs?failed=1")["items"]
    assert [(run["id"], run["status"], run["error"]) for run in failed] == [(1, "done", "early")]


def test_runs_that_were_queued_still_go_one_at_a_time(old, start_daemon):
    sql(old, "UPDATE units SET hook_reset = 'sleep 600'")
    columns = ", ".join(row[1] for row in sql(old, "PRAGMA table_info(runs)")[1:])
    for _ in range(2):
        sql(old, f"INSERT INTO runs ({columns}) SELECT {columns} FROM runs WHERE id = 1")
    sql(old, "UPDATE runs SET status = 'queued', finished_s = 0, attempts = 0 WHERE id > 2")
    daemon = start_daemon(state="old")
    wait_for(lambda: daemon.get("/v1/runs/3")["status"] == "running", "the first run")
    daemon.run(daemon.post("/v1/units", {"name": "other", **FAILING_UNIT})["name"])
    assert daemon.get("/v1/runs/4")["status"] == "queued"
    daemon.post("/v1/runs/3/cancel", {})
    wait_for(lambda: daemon.get("/v1/runs/4")["status"] == "running", "the second run")


def test_an_upgrade_gives_old_profiles_a_checksum(old, start_daemon):
    daemon = start_daemon(state="old")
    sql(old, "UPDATE profiles SET body = body || ' '")
    assert "damaged" in daemon.request("GET", PINNED).json["detail"]


def layout(database):
    rows = sql(database, "SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL")
    return {name: re.sub(r"--.*|\s", "", text) for name, text in rows}


def test_an_upgraded_database_is_laid_out_like_a_new_one(old, start_daemon, daemon):
    """This fails if a released migration is edited: add another instead."""
    start_daemon(state="old").stop()
    assert layout(old) == layout(daemon.state / "tare.db")


def dump(database):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute("PRAGMA user_version").fetchall(), sorted(connection.iterdump())


def test_an_upgrade_keeps_a_copy_to_go_back_to(old, start_daemon):
    before, copy = dump(old), old.with_name("tare.db.schema-1")
    daemon = start_daemon(state="old")
    import_table(daemon, 30)
    daemon.stop()
    daemon.start().stop()
    assert list(old.parent.glob("*schema*")) == [copy] and dump(copy) == before
    assert copy.stat().st_mode & 0o007 == 0
    assert tared("--state", old.parent, "--restore", copy).returncode == 0
    assert dump(old) == before


def pad(database, megabytes):
    sql(database, f"INSERT INTO logs VALUES (2, hex(zeroblob({megabytes} * 500000)))")


def test_a_kill_during_the_copy_loses_nothing(old, start_daemon, spawn):
    pad(old, 40)
    before, copy = dump(old), old.with_name("tare.db.schema-1")
    daemon = spawn(BIN / "tared", "--state", old.parent)
    wait_for(lambda: list(old.parent.glob("*schema*")), "the copy to begin")
    daemon.kill()
    daemon.wait()
    assert not copy.exists() or dump(copy) == before
    assert start_daemon(state="old").get(PINNED)["pinned"]
    assert list(old.parent.glob("*schema*")) == [copy] and dump(copy) == before


def test_with_no_room_for_the_copy_nothing_is_upgraded(old, start_daemon):
    pad(old, 2)
    before = dump(old)
    done = tared("--state", old.parent,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)))
    assert done.returncode == 1 and re.search("nothing was upgraded.*disk is full", done.stderr)
    assert dump(old) == before and not list(old.parent.glob("*schema*"))
    assert start_daemon(state="old").get(PINNED)["pinned"]
