"""Starting, stopping, backup, retention and the service manager."""
import os
import random
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from lab import BIN, ROOT, UnixConnection, wait_for
from service import FAILING_UNIT, PROFILE, Events, connect, import_table, sql, table, tared


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()
            if path.is_file() and not path.name.endswith("-shm")}


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_restart_serves_the_same_profile(daemon, end):
    import_table(daemon, 9)
    before = daemon.request("GET", PROFILE)
    getattr(daemon, end)()
    after = daemon.start().request("GET", PROFILE)
    assert (after.status, after.body, after.headers["ETag"]) == \
        (200, before.body, before.headers["ETag"])


def test_a_stop_amid_clients_that_come_and_go_is_clean(daemon):
    import_table(daemon, 9, rows=30000)
    upload = table(9) + b" " * 1200000
    requests = [f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode() * 2 for path in (
        PROFILE, "/metrics", "/v1/events", "/v1/runs/1/original", "/v1/runs/1/samples?format=csv")]
    requests.append(b"POST /v1/imports?board=uno HTTP/1.1\r\nHost: x\r\n"
                    b"Content-Length: %d\r\n\r\n%s" % (len(upload), upload))
    visits = []

    def come_and_go(seed):
        choices = random.Random(seed)
        while daemon.socket.exists() and daemon.process:
            request = choices.choice(requests)
            with suppress(OSError), connect(daemon) as client:
                client.sendall(request[:choices.choice([20, len(request) - 1, None, None])])
                client.shutdown(socket.SHUT_WR)
                visits.append(client.recv(choices.choice([0, 1, 99999])))

    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(come_and_go, seed) for seed in range(4)]
        try:
            wait_for(lambda: len(visits) > 120, "traffic")
            daemon.process.terminate()
            assert daemon.process.wait(60) == 0, daemon.log.read_text()
        finally:
            daemon.kill()
    assert [client.exception() for client in clients] == [None] * 4


def test_a_second_daemon_is_refused_and_touches_nothing(daemon):
    import_table(daemon, 9)
    before = snapshot(daemon.state)
    second = tared("--state", daemon.state)
    assert second.returncode == 1 and "already running" in second.stderr
    assert snapshot(daemon.state) == before
    assert daemon.get(PROFILE)["revision"] == 1


def test_a_newer_or_foreign_database_is_refused_untouched(daemon):
    def refusal():
        before = snapshot(daemon.state)
        done = tared("--state", daemon.state)
        assert done.returncode == 1 and snapshot(daemon.state) == before
        return done.stderr

    database = daemon.state / "tare.db"
    sql(database, "PRAGMA user_version = 9999")
    daemon.kill()
    assert "tare.db-wal" in snapshot(daemon.state) and "newer" in refusal()
    sql(database, "PRAGMA wal_checkpoint")
    assert list(snapshot(daemon.state)) == ["tare.db"] and "newer" in refusal()
    database.unlink()
    sql(database, "CREATE TABLE recipes (name)")
    assert "not a tare database" in refusal()
    database.write_bytes(b"shopping list\n" * 100)
    assert "not a database" in refusal()


def test_a_damaged_database_is_refused_untouched(daemon):
    import_table(daemon, 9)
    daemon.stop()
    database = daemon.state / "tare.db"
    whole = database.read_bytes()
    for content, cause in [(whole[:len(whole) // 2], "malformed"),
                           (whole[:40960] + b"\1" * 8192 + whole[49152:], "--restore")]:
        database.write_bytes(content)
        done = tared("--state", daemon.state)
        assert done.returncode == 1 and cause in done.stderr, done.stderr
        assert snapshot(daemon.state) == {"tare.db": content}


@pytest.mark.parametrize("name", ["", "tare.db"])
def test_a_state_that_cannot_be_written_is_refused_by_name(daemon, name):
    unprivileged = [] if os.getuid() else ["setpriv", "--bounding-set=-dac_override"]
    if subprocess.run([*unprivileged, "true"]).returncode:
        pytest.skip("root cannot give up its rights here")
    daemon.stop()
    path = daemon.state / name
    path.chmod(0o500)
    done = subprocess.run([*unprivileged, BIN / "tared", "--state", daemon.state],
                          capture_output=True, text=True, timeout=60)
    path.chmod(0o700)
    assert done.returncode == 1 and f"{path}: Permission denied" in done.stderr, done.stderr


def test_migrations_are_numbered_without_gaps(daemon):
    numbers = sorted(int(path.name[:4]) for path in (ROOT / "schema").glob("*.sql"))
    assert numbers == list(range(1, daemon.get("/v1/status")["schema_version"] + 1))


def test_a_backup_restores_all_that_was_there(daemon, start_daemon, scratch):
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT})
    import_table(daemon, 9)
    paths = [PROFILE, "/v1/units", "/v1/runs/1", "/v1/runs/1/samples", "/v1/runs/1/original"]
    before = [daemon.request("GET", path).body for path in paths]
    backup = scratch / "it's a copy.db"
    assert daemon.post("/v1/backups", {"path": str(backup)})["bytes"] == backup.stat().st_size
    for path, status in {backup: 409, "copy.db": 422, scratch / "none/copy.db": 422,
                         daemon.state / "tare.db-journal": 422}.items():
        assert daemon.request("POST", "/v1/backups", {"path": str(path)}).status == status

    import_table(daemon, 30)
    assert "already running" in tared("--state", daemon.state, "--restore", backup).stderr
    daemon.kill()
    assert tared("--state", daemon.state, "--restore", backup).returncode == 0
    assert tared("--state", scratch / "new", "--restore", backup).returncode == 0
    for restored in (daemon.start(), start_daemon(state="new")):
        assert [restored.request("GET", path).body for path in paths] == before
    assert sql(daemon.state / "tare.db.replaced-1", "SELECT count(*) FROM runs") == [(2,)]


def test_a_bad_backup_replaces_nothing(daemon, scratch):
    import_table(daemon, 9)
    daemon.stop()
    before = snapshot(daemon.state)
    whole = before["tare.db"]
    for content in (b"", b"text" * 999, whole[:len(whole) // 2], whole[:-8192] + b"\1" * 8192):
        (scratch / "bad.db").write_bytes(content)
        done = tared("--state", daemon.state, "--restore", scratch / "bad.db")
        assert done.returncode == 1 and "bad.db" in done.stderr, done.stderr
        assert snapshot(daemon.state) == before


def test_old_samples_go_but_for_those_behind_current_and_pinned_profiles(start_daemon):
    daemon = start_daemon("--keep-samples", 30)
    pinned, old, recent, newest = (import_table(daemon, late)["id"] for late in range(10, 14))
    daemon.request("PUT", PROFILE.replace("profile", "pin"), {"revision": 1})
    daemon.stop()
    sql(daemon.state / "tare.db",
        f"UPDATE runs SET finished_s = finished_s - iif(id = {recent}, 29, 31) * 86400")
    daemon.start()
    wait_for(lambda: daemon.get(f"/v1/runs/{old}").get("samples_pruned"), "retention")
    assert "--keep-samples" in daemon.request("GET", f"/v1/runs/{old}/samples").json["detail"]
    assert daemon.get(f"/v1/runs/{old}")["results"]
    assert all(daemon.get(f"/v1/runs/{run}/samples")["items"] for run in (pinned, recent, newest))


def test_systemd_hears_of_readiness_life_and_the_stop(start_daemon, scratch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(scratch / "notify"))
        manager.settimeout(60)
        daemon = start_daemon(env={"NOTIFY_SOCKET": str(scratch / "notify"),
                                   "WATCHDOG_USEC": "900000"})
        assert [manager.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        events = Events(UnixConnection(daemon.socket))
        daemon.process.terminate()
        wait_for(lambda: manager.recv(99) == b"STOPPING=1", "the stop")
        assert daemon.process.wait(60) == 0
    assert list(events) == [] and not daemon.socket.exists()


def test_systemd_accepts_the_unit_and_rates_it_as_hardened(scratch):
    text = (ROOT / "daemon/service/tared.service").read_text()
    unit = scratch / "tared.service"
    unit.write_text(text.replace("ExecStart=", f"ExecStart={BIN}/"))
    verdict = subprocess.run(["systemd-analyze", "verify", "--man=no", unit],
                             capture_output=True, text=True)
    assert verdict.returncode == 0 and "tared.service" not in verdict.stderr, verdict.stderr
    subprocess.run(["systemd-analyze", "security", "--offline=yes", "--threshold=30", unit],
                   check=True)


def test_the_service_can_reach_debug_probes_and_jump_hosts_and_write_temporary_files(scratch):
    service = ROOT / "daemon/service"
    (scratch / "etc").mkdir()
    subprocess.run(["systemd-sysusers", f"--root={scratch}", service / "sysusers.conf"], check=True)
    groups = [line.split(":") for line in (scratch / "etc/group").read_text().splitlines()]
    assert {name for name, *_, members in groups if members == "tare"} == {"dialout", "plugdev"}
    settings = set((service / "tared.service").read_text().splitlines())
    assert {"Environment=SHELL=/bin/sh", "ReadWritePaths=/tmp"} <= settings


@pytest.mark.parametrize("variable, below", [
    ("STATE_DIRECTORY", "."), ("XDG_STATE_HOME", "tare"), ("HOME", ".local/state/tare")])
def test_the_default_state_folder(spawn, scratch, variable, below):
    env = {**os.environ, "STATE_DIRECTORY": "", "XDG_STATE_HOME": "", variable: str(scratch)}
    process = spawn(BIN / "tared", "--log-level", "warning", env=env, stderr=subprocess.PIPE)
    wait_for((scratch / below / "tared.sock").exists, "the socket")
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 0)


def test_a_wrong_call_says_what_is_wrong(scratch):
    (scratch / "blank").write_text(" \n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for args, status, cause in [
                (["--lisen", "x"], 2, "--lisen"), (["--listen"], 2, "needs a value"),
                (["--listen", "8470"], 2, "HOST:PORT"), (["--keep-samples", "-1"], 2, "number"),
                (["--token-file", scratch / "blank"], 2, "one line"),
                (["--token-file", scratch / "none"], 2, "No such file"),
                (["--state", scratch / ("s" * 110)], 1, "shorter"),
                (["--listen", f"127.0.0.1:{taken.getsockname()[1]}"], 1, "in use")]:
            done = tared("--state", scratch / "state", *args)
            assert done.returncode == status and cause in done.stderr, done.stderr
            assert "Sanitizer" not in done.stderr
    assert not (scratch / ("s" * 110)).exists()


def test_the_manual_has_every_option():
    manual = (ROOT / "docs/man/tared.8").read_text().replace("\\-", "-")
    options = {word.strip(",") for word in tared("--help").stdout.split() if word[:2] == "--"}
    assert len(options) > 5 and [option for option in options if option not in manual] == []
