"""What a release stored, every later one must open whole."""
import json
import re
import resource
import sqlite3
from contextlib import closing

import pytest

from lab import BIN, ROOT, wait_for
from service import FAILING_UNIT, PROFILE, import_table, sql, tared

FROZEN = ROOT / "tests/fixtures/database"
PINNED = "/v1/boards/atmega2560/clocks/usec/profile"
IMPORTED = b"requested_us,actual_us\n1000,1009\n2000,2011\n"


@pytest.fixture
def old(scratch, request):
    """The database of the state folder "old": of schema 1, unless the test names another."""
    path = scratch / "old/tare.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as database:
        database.executescript((FROZEN / f"version{getattr(request, 'param', 1)}.sql").read_text())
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


@pytest.mark.parametrize("old", [3], indirect=True)
def test_a_version_3_database_opens_whole(old, start_daemon):
    profiles, results = bodies(old, "profiles"), bodies(old, "results")
    tables = "units", "runs", "series", "chunks", "logs", "heads", "sources"
    rows = {table: sql(old, f"SELECT * FROM {table}") for table in tables}
    daemon = start_daemon("--keep-samples", 0, state="old")
    for table in tables:
        width = len(rows[table][0])
        assert [row[:width] for row in sql(old, f"SELECT * FROM {table}")] == rows[table]
    for profile in profiles:
        path = "/v1/boards/{board}/clocks/{clock}/profile?revision={revision}".format(**profile)
        assert_holds(daemon.get(path), {key: value for key, value in profile.items()
                                        if key not in ("health", "pinned")})
    assert_holds([result for run in rows["runs"]
                  for result in daemon.get(f"/v1/runs/{run[0]}")["results"]], results)
    assert_holds(daemon.get(PINNED), {"revision": 9, "pinned": True, "accepted_by": "user:root"})


@pytest.mark.parametrize("old", [3], indirect=True)
def test_the_errors_and_warnings_of_earlier_runs_get_their_kinds(old, start_daemon):
    sql(old, "UPDATE runs SET status = 'failed', error = 'the link closed before the probe "
             "answered: the command exited with status 1: the flash hook is here' WHERE id = 1")
    sql(old, "DELETE FROM warnings WHERE run = 1")
    sql(old, "INSERT INTO warnings VALUES (1, 'line 3: the release hook is here'),"
             " (1, 'the release hook exited with status 1')")
    run = start_daemon(state="old").get("/v1/runs/1")
    assert (run["error_kind"], run["warning_kinds"]) == ("command", ["other", "release_hook"])


@pytest.mark.parametrize("old", [3], indirect=True)
def test_what_was_unsafe_stays_so_and_the_evidence_of_a_version_3_database_counts(old,
                                                                                  start_daemon):
    daemon = start_daemon(state="old")

    def unsafe():
        history = daemon.get("/v1/boards/atmega2560/clocks/usec/history")["items"]
        return {each["revision"] for each in history if each["health"] != "ok"}
    were_unsafe = {1, 3, 6, 7}
    # 5 came after a quicker unit was removed; 10 is an import, and 11 the export that refutes it.
    assert unsafe() == were_unsafe | {5, 10, 11}
    for case, status in ("early", 0), ("removed", 4), ("mended", 0), ("foreign", 4):
        daemon.tare("gen", "atmega2560", f"--fact=case={case}", "--allow=simulator", status=status)
    daemon.tare("retract", "--unit", "b")
    daemon.tare("retract", 8)
    assert unsafe() == {1, 10, 11}


def test_a_quicker_unit_that_was_removed_before_version_1_was_upgraded_counts(old, start_daemon):
    columns = ", ".join(row[1] for row in sql(old, "PRAGMA table_info(runs)")[1:])
    with closing(sqlite3.connect(old)) as database:
        database.executescript(f"""
            INSERT INTO runs ({columns}) SELECT {columns} FROM runs WHERE id = 1;
            UPDATE runs SET unit = 'removed' WHERE id = 3;
            INSERT INTO results SELECT 3, 3, json_set(body, '$.run', 3, '$.adjust.set', 5,
                                                      '$.overhead_ns.irq', 9000)
            FROM results WHERE id = 1;
            INSERT INTO verdicts VALUES (1, 'removed', 'unsafe', 'an overhead of only 9 µs')""")
    assert "on unit removed" in start_daemon(state="old").get(PINNED)["health_reason"]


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


def test_an_old_trial_is_remembered_and_an_old_run_of_a_revoked_token_is_cancelled(scratch,
                                                                                   start_daemon):
    old = scratch / "old/tare.db"
    old.parent.mkdir()
    with closing(sqlite3.connect(old)) as database:
        database.executescript((FROZEN / "version3.sql").read_text())
        last, unit = database.execute("SELECT max(id), unit FROM runs WHERE unit IN "
                                      "(SELECT name FROM units)").fetchone()
        database.executescript(f"""
            UPDATE units SET probe = '', verify_every_s = 0, calibrate_every_s = 0,
                dialect = 'riot';
            UPDATE runs SET trial = 1, flash = '/pull.elf', attempts = 1, status = 'queued',
                finished_s = 0, requested_by = 'token:gone' WHERE id = {last}""")
    daemon = start_daemon(state="old")
    assert "revoked" in daemon.finished(last)["error"]
    assert f"image of trial {last}" in daemon.run(unit)["error"]


def test_an_upgrade_gives_old_profiles_a_checksum(old, start_daemon):
    daemon = start_daemon(state="old")
    sql(old, "UPDATE profiles SET body = body || ' '")
    assert "damaged" in daemon.request("GET", PINNED).json["detail"]


def layout(database):
    rows = sql(database, "SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL")
    return {name: re.sub(r"--.*|\s", "", text) for name, text in rows}


@pytest.mark.parametrize("old", [1, 3], indirect=True)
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
