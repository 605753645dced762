"""A flipped bit is never served as good, and a killed backup leaves nothing."""
import json
from http.client import IncompleteRead

import pytest

from lab import wait_for
from rig import add_unit, riot
from service import PROFILE, connect, import_table, sql, tared

pytest_plugins = ["rig_fixtures"]


def flip_a_digit(database, table):
    """The overhead becomes 8 us in place of 9, and all still parses."""
    assert sql(database, f"""UPDATE {table} SET body = replace(body, '"user":9000', '"user":8000')
                             WHERE body LIKE '%"user":9000%' RETURNING 1""")


@pytest.mark.parametrize("table, paths", [
    ("profiles", [PROFILE, "/v1/boards/uno", PROFILE.replace("profile", "history"), "/metrics"]),
    ("results", ["/v1/runs/1"])])
def test_a_flipped_bit_is_not_served_backed_up_restored_or_started_on(daemon, scratch, table,
                                                                      paths):
    import_table(daemon, 9)
    database, backup = daemon.state / "tare.db", scratch / "backup.db"
    daemon.post("/v1/backups", {"path": str(backup)})
    for each in database, backup:
        flip_a_digit(each, table)
    replies = [daemon.request("GET", path) for path in paths]
    replies.append(daemon.request("POST", "/v1/backups", {"path": str(scratch / "later.db")}))
    assert all(reply.status == 500 and "damaged" in reply.json["detail"] for reply in replies)
    assert not list(scratch.glob("later.db*"))
    daemon.stop()
    before = database.read_bytes()
    for flags in [], ["--restore", backup]:
        done = tared("--state", daemon.state, *flags)
        assert done.returncode == 1 and "is damaged" in done.stderr, done.stderr
    assert database.read_bytes() == before


def test_a_damaged_ceiling_judges_nothing(daemon, serve):
    daemon.run(add_unit(daemon, serve(riot()).link))
    sql(daemon.state / "tare.db", "UPDATE ceilings SET ns = ns * 2")
    assert "is damaged" in daemon.tare("gen", "bench-board", status=1).stderr


def test_damaged_samples_and_files_are_not_served(daemon):
    import_table(daemon, 9)
    sql(daemon.state / "tare.db", "UPDATE series SET samples = zeroblob(length(samples))")
    sql(daemon.state / "tare.db", "UPDATE chunks SET bytes = zeroblob(length(bytes))")
    assert "damaged" in daemon.request("GET", "/v1/runs/1/samples").json["detail"]
    with pytest.raises(IncompleteRead):
        daemon.request("GET", "/v1/runs/1/original")
    assert "damaged" in daemon.log.read_text()


def test_the_next_start_removes_what_a_killed_backup_left(daemon, scratch):
    sql(daemon.state / "tare.db", "CREATE TABLE ballast AS SELECT zeroblob(30000000)")
    folder = scratch / "backups"
    folder.mkdir()
    (folder / "mine.db.partial-abcdef").touch()
    for number in range(20):  # Until the kill comes in time.
        with connect(daemon) as client:
            body = json.dumps({"path": str(folder / f"{number}.db")})
            client.sendall(f"POST /v1/backups HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}"
                           f"\r\n\r\n{body}".encode())
            wait_for(lambda: list(folder.glob(f"{number}.db*")), "the backup to begin")
            daemon.kill()
        left = list(folder.glob(f"{number}.db.partial-*"))
        daemon.start()
        if left:
            break
    assert left and [path.name for path in folder.glob("*partial*")] == ["mine.db.partial-abcdef"]
    assert not [path for path in daemon.state.iterdir() if path.is_symlink()]
