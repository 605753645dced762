"""Profile reads against nginx, the same with 100,000 runs stored, and what an idle daemon costs."""
import os
import re
import sqlite3
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from lab import Daemon, free_port, sim_link
from nginx import nginx
from service import Remote, import_table
from usage import cpu_seconds, memory_mb

PROFILE = "/v1/boards/atmega2560/clocks/usec/profile"
RUNS = 100_000
ROUNDS = 5
CPUS = sorted(os.sched_getaffinity(0))


def start(stack: ExitStack, state: Path) -> Daemon:
    daemon = Daemon(state, "--listen", "127.0.0.1:0").start()
    stack.callback(daemon.stop)
    return daemon


def copy_rows(database: sqlite3.Connection, table: str, which: str, **changes: str) -> None:
    columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
    values = ", ".join(changes.get(column, column) for column in columns)
    database.execute(f"WITH RECURSIVE copies (n) AS (SELECT 3 UNION ALL SELECT n + 1 FROM copies "
                     f"WHERE n < {RUNS}) INSERT INTO {table} SELECT {values} FROM copies, {table} "
                     f"WHERE {which}")


def multiply(path: Path) -> None:
    """Repeats run 2, a small import for the same clock, with its result, samples and revision."""
    with closing(sqlite3.connect(path)) as database, database:
        copy_rows(database, "runs", "id = 2", id="n")
        copy_rows(database, "series", "run = 2", run="n")
        copy_rows(database, "results", "run = 2", id="NULL", run="n")
        copy_rows(database, "profiles", "revision = 2", id="NULL", revision="n",
                  body="json_set(body, '$.revision', n)", crc32="NULL")


def reads_per_second(port: int) -> float:
    report = subprocess.run(
        ["taskset", "-c", str(CPUS[-1]), "wrk", "-t1", "-c32", "-d2s",
         f"http://127.0.0.1:{port}{PROFILE}"], check=True, capture_output=True, text=True).stdout
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    return float(re.findall(r"Requests/sec:\s+(\S+)", report)[0])


def compare_reads(ports: dict[str, int]) -> None:
    rates: dict[str, list[float]] = {name: [] for name in ports}
    for _ in range(ROUNDS):
        for name, port in ports.items():
            rates[name].append(reads_per_second(port))
    for name, figures in rates.items():
        print(f"  {name:28} {statistics.median(figures):9,.0f} reads/s")
    names = list(ports)
    for peer, ours in zip(names, names[1:]):
        ratios = [a / b for a, b in zip(rates[ours], rates[peer])]
        print(f"  {ours} / {peer}: {statistics.median(ratios):.2f}x "
              f"({min(ratios):.2f} to {max(ratios):.2f} over {ROUNDS} rounds)")


def median_ms(daemon: Daemon, path: str) -> float:
    times = []
    for _ in range(200):
        began = time.perf_counter()
        assert daemon.request("GET", path).status == 200
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def compare_uncached(small: Daemon, large: Daemon) -> None:
    print(f"Reads that go to the database, median ms with 2 runs and with {RUNS:,}")
    for path in ("/v1/boards", PROFILE.replace("profile", "history?limit=1"), "/v1/runs?limit=1",
                 "/v1/runs?unit=m", "/v1/status", "/metrics"):
        print(f"  {path:52} {median_ms(small, path):6.2f} {median_ms(large, path):6.2f}")


def measure_idle(daemon: Daemon) -> None:
    for number in range(200):
        daemon.post("/v1/units", {"name": f"unit{number}", "link": f"serial:/none/{number}",
                                  "verify_every_s": 86400})
    daemon.get("/v1/units?limit=200")
    time.sleep(4)
    before = cpu_seconds(daemon)
    time.sleep(5)
    spent_ms = 1000 * (cpu_seconds(daemon) - before)
    resident_mb = memory_mb(daemon, "VmRSS")
    print(f"Idle with 200 units: {resident_mb:.1f} MB resident, {spent_ms:.2f} ms of CPU in 5 s")


def main(stack: ExitStack, folder: Path) -> None:
    os.sched_setaffinity(0, CPUS[:1])  # The servers inherit one core; wrk gets another.
    small = start(stack, folder / "small")
    small.post("/v1/units", {"name": "m", "link": sim_link(), "origin": "simulator"})
    assert small.run("m", clock="usec", quick=True)["status"] == "done"
    import_table(small, 9, "atmega2560")
    (folder / "large").mkdir()
    small.post("/v1/backups", {"path": str(folder / "large/tare.db")})
    multiply(folder / "large/tare.db")
    large = start(stack, folder / "large")

    body = small.request("GET", PROFILE).body
    assert large.request("GET", PROFILE).body == body
    page = folder / "site" / PROFILE[1:]
    page.parent.mkdir(parents=True)
    page.write_bytes(body)
    port = free_port()
    stack.enter_context(nginx(folder, port, f"""
        sendfile on; tcp_nopush on; open_file_cache max=16; keepalive_requests 100000000;
        default_type application/json;
        server {{ listen 127.0.0.1:{port}; root {folder}/site; }}"""))

    print(f"A profile of {len(body):,} bytes over loopback, 32 connections, one core each")
    compare_reads({"nginx": port, "tared": Remote(small).port,
                   f"tared with {RUNS:,} runs": Remote(large).port})
    compare_uncached(small, large)
    measure_idle(large)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tare-") as name, ExitStack() as exits:
        main(exits, Path(name))
