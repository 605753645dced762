"""Many clients at once, some of which read nothing. tests/bench/bench_memory.py has the memory."""
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from lab import UnixConnection
from service import (FAILING_UNIT, Events, connect, import_table, metric, read_to_end, start_remote,
                     table, walk)

LONG = "\\" * 2000


@pytest.fixture
def stall():
    with ExitStack() as stack:
        def stall(client, path):
            stack.enter_context(client).sendall(
                f"GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode())
            assert client.recv(12) == b"HTTP/1.1 200"
            return client
        yield stall


def test_event_readers_cannot_take_every_connection(start_daemon, scratch, stall):
    daemon, remote = start_remote(start_daemon, scratch, "--max-connections", 16)
    local = Events(UnixConnection(daemon.socket))
    readers = [stall(remote.connect(), "/v1/events") for _ in range(40)]
    assert remote.request("GET", "/v1/status").status == 200
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT})
    local.until("unit", name="u")
    assert metric(daemon, "tare_event_readers_dropped_total") == 40 - 14
    daemon.stop()
    assert [b"event: unit" in read_to_end(each) for each in readers] == [False] * 26 + [True] * 14


def test_pages_are_bounded_and_the_longest_stalled_client_makes_room(daemon, stall):
    hooks = dict.fromkeys(("acquire", "flash", "reset", "release"), LONG)
    names = [f"u{number:03}" for number in range(140)]
    for name in names:
        daemon.post("/v1/units", {"name": name, **FAILING_UNIT, "hooks": hooks})
    page = daemon.request("GET", "/v1/units?limit=1000")
    assert 2 << 20 < len(page.body) < (2 << 20) + 20000 and page.json["next"]

    stalled = [stall(connect(daemon), "/v1/units?limit=1000") for _ in range(20)]
    assert [read_to_end(each).endswith(page.body) for each in stalled] == [False] * 5 + [True] * 15
    assert [unit["name"] for unit in walk(daemon, "/v1/units", 1000)] == names


def test_downloads_at_once_all_arrive(daemon):
    import_table(daemon, 9, rows=120000)
    with ThreadPoolExecutor(48) as pool:
        files = pool.map(lambda _: daemon.request("GET", "/v1/runs/1/original").body, range(48))
        assert set(files) == {table(9, 120000)}


def test_imports_at_once_wait_their_turn_also_through_a_stop(daemon):
    body = table(9, 20000)
    with ThreadPoolExecutor(16) as pool:
        runs = pool.map(lambda n: daemon.post(f"/v1/imports?board=b{n}", body)["run"], range(16))
        assert {run["status"] for run in runs} == {"done"}

    with ExitStack() as stack:
        for number in range(16):
            stack.enter_context(connect(daemon)).sendall(
                b"POST /v1/imports?board=c%d HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%s"
                % (number, len(body), body))
        daemon.stop()
