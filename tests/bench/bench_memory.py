"""The daemon's peak memory under the heaviest use that its limits allow; the aim is 200 MB."""
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from resource import RLIMIT_NOFILE, getrlimit, setrlimit

from lab import Daemon
from service import TOKEN, Remote, connect, import_table
from usage import cpu_seconds, memory_mb

AIM_MB = 200
CLIENTS = 500  # On each of the two listeners.
FEWER = 100  # For pages and CSV, which take time to make.
IMPORTS = 16
LONG = "\\" * 2000  # Twice that in JSON.
UNIT = {"link": f"exec:{LONG}", "origin": "host"}


def stall(daemon: Daemon, stack: ExitStack, line: str, body: bytes = b"",
          count: int = CLIENTS) -> None:
    """Fills both listeners with clients that send a request and read nothing."""
    head = (f"{line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n").encode()
    remote = Remote(daemon)
    clients = [stack.enter_context(client)
               for _ in range(count) for client in (connect(daemon), remote.connect())]
    for part in (head + body[:-1], body[-1:]):
        for client in clients:
            with suppress(ConnectionError):
                client.sendall(part)


def settle(daemon: Daemon) -> None:
    """Waits until the daemon has been all but idle for half a second."""
    before = -1.0
    while before + 0.02 < (before := cpu_seconds(daemon)):
        daemon.get("/v1/status")  # It waits behind the other reads.
        time.sleep(0.5)


def event_readers(daemon: Daemon, stack: ExitStack) -> None:
    daemon.post("/v1/units", {"name": "u", **UNIT})
    stall(daemon, stack, "GET /v1/events")
    for baud in range(1, 300):
        daemon.request("PATCH", "/v1/units/u", {"baud": baud})


def downloads(path: str, count: int = CLIENTS) -> Callable[[Daemon, ExitStack], None]:
    def load(daemon: Daemon, stack: ExitStack) -> None:
        import_table(daemon, 9, rows=200_000)
        stall(daemon, stack, f"GET /v1/runs/1/{path}", count=count)
    return load


def unit_pages(daemon: Daemon, stack: ExitStack) -> None:
    hooks = dict.fromkeys(("acquire", "flash", "reset", "release"), LONG)
    for number in range(1000):
        daemon.post("/v1/units", {"name": f"u{number}", **UNIT, "hooks": hooks})
    stall(daemon, stack, "GET /v1/units?limit=1000", count=FEWER)


def json_bodies(daemon: Daemon, stack: ExitStack) -> None:
    stall(daemon, stack, "PATCH /v1/units/u", b'{"baud":[' + b"0," * 32000 + b"0]}")


def imports(make: Callable[[], bytes]) -> Callable[[Daemon, ExitStack], None]:
    def load(daemon: Daemon, stack: ExitStack) -> None:
        body = make()
        with ThreadPoolExecutor(IMPORTS) as pool:
            replies = list(pool.map(lambda number: daemon.request(
                "POST", f"/v1/imports?board=b{number}&clock=usec", body), range(IMPORTS)))
        assert {reply.status for reply in replies} <= {201, 413}, replies[0].body[:300]
    return load


def many_threads(powers: int) -> bytes:
    """Four runs of `cyclictest -v`, on 1,024 threads whose figures span many powers of two."""
    def lines() -> Iterator[str]:
        for _ in range(4):
            yield from (f"Thread {thread} Interval: 1000\n" for thread in range(1024))
            for cycle in range(powers):
                for thread in range(1024):
                    yield f"{thread:8}:{cycle:8}:{1 << cycle:8}\n"
    return "".join(lines()).encode()


def large_json() -> bytes:
    thread = {"histogram": dict.fromkeys(map(str, range(1, 1401)), 1), "cycles": 1400, "min": 1,
              "max": 1400, "avg": 700.5}
    return json.dumps({"file_version": 1, "num_threads": 1024, "resolution_in_ns": 0,
                       "thread": dict.fromkeys(map(str, range(1024)), thread)}).encode()


def lab_files(daemon: Daemon, stack: ExitStack) -> None:
    """The most units, and then as many others in their place."""
    for letter in "ab":
        units = [{"name": f"{letter}{number:062}", "link": "tcp:127.0.0.1:1"}
                 for number in range(100_000)]
        assert daemon.request("PUT", "/v1/lab?prune=1", {"units": units}).status == 200
    assert len(daemon.get("/v1/lab")["units"]) == len(units)


LOADS = {
    "stalled event readers": event_readers,
    "stalled on a page of samples": downloads("samples?limit=32", FEWER),
    "stalled on the samples as CSV": downloads("samples?format=csv", FEWER),
    "stalled on an imported file": downloads("original"),
    "stalled on a page of units": unit_pages,
    "JSON bodies of 64 KiB": json_bodies,
    "lab files of 100,000 units": lab_files,
    "imports of 4,096 series": imports(lambda: many_threads(7)),
    "imports of 4,096 wide series": imports(lambda: many_threads(36)),
    "imports of 15 MiB of JSON": imports(large_json),
}


def peak_mb(load: Callable[[Daemon, ExitStack], None]) -> float:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tare-")))
        (folder / "token").write_text(TOKEN)
        daemon = Daemon(folder / "state", "--listen", "127.0.0.1:0", "--token-file",
                        folder / "token").start()
        stack.callback(daemon.stop)
        load(daemon, stack)
        settle(daemon)
        return memory_mb(daemon, "VmHWM")


def main(word: str = "") -> None:
    print(__doc__)
    print(f"{2 * CLIENTS:,} clients ({2 * FEWER} for pages and CSV), or {IMPORTS} imports, at once")
    setrlimit(RLIMIT_NOFILE, (getrlimit(RLIMIT_NOFILE)[1],) * 2)
    idle, most = peak_mb(lambda daemon, stack: None), 0.0
    for name, load in LOADS.items():
        if word in name:
            most = max(most, peak := peak_mb(load))
            print(f"  {name:32} {peak:6.0f} MB, {peak / idle:5.1f}x idle", flush=True)
    sys.exit(most > AIM_MB)


if __name__ == "__main__":
    main(*sys.argv[1:])
