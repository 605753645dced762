"""The daemon after 10,000 calibrations of a unit, against 10; the aim is at most 2x."""
import sqlite3
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from lab import Daemon, sim_link
from usage import cpu_seconds

FEW, MANY = 10, 10_000
VERDICT = "/v1/boards/atmega2560/clocks/usec/verdict?adjust.set=18&adjust.sleep=36"
# For each table, the row of the first calibration, and what differs in copy number n.
COPIES = {
    "runs": ("id", {"id": "n"}),
    "results": ("id", {"id": "n", "run": "n", "body": "new_body", "crc32": "crc32(new_body)"}),
    "profiles": ("id", {"id": "n", "revision": "n", "body": "new_body",
                        "crc32": "crc32(new_body)"}),
    "sources": ("profile", {"profile": "n", "run": "n"}),
    "evidence": ("result", {"result": "n", "run": "n", "measured": "n", "folded": "0"})}


def repeat_calibration(database: Path, count: int) -> None:
    """The daemon folds the copies in when it starts, as it does after an upgrade."""
    with closing(sqlite3.connect(database)) as db, db:
        db.create_function("crc32", 1, lambda text: zlib.crc32(text.encode()))
        for table, (key, changes) in COPIES.items():
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changes.get(column, column) for column in columns).replace(
                "new_body", "json_set(body, '$.run', n, '$.revision', n)")
            db.execute(f"WITH RECURSIVE copy (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copy"
                       f" WHERE n < {count}) INSERT INTO {table}"
                       f" SELECT {values} FROM copy, {table} WHERE {key} = 1")
        db.execute("UPDATE heads SET best = ?1, current = ?1", (count,))


def compare(name: str, labs: list[Daemon], action: Callable[[Daemon], object], runs: int) -> float:
    def cpu_ms(daemon: Daemon) -> float:
        before = cpu_seconds(daemon)
        action(daemon)
        return 1000 * (cpu_seconds(daemon) - before)
    few, many = map(median, zip(*([cpu_ms(lab) for lab in labs] for _ in range(runs))))
    print(f"  {name:22} {few:7.2f} ms after {FEW}, {many:7.2f} ms after {MANY:,}: "
          f"{many / few:.2f}x")
    return many / few


def calibrate(daemon: Daemon) -> None:
    """Watches the database itself, so that the waiting costs the daemon nothing."""
    daemon.post("/v1/units/u/runs", {"clock": "usec", "quick": True})
    with closing(sqlite3.connect(daemon.state / "tare.db")) as db:
        while db.execute("SELECT 1 FROM runs WHERE NOT finished_s").fetchall():
            time.sleep(0.2)


def main(stack: ExitStack, folder: Path) -> bool:
    print(f"{__doc__}\nMedian CPU time. The history is copies of one quick calibration.")
    labs = []
    for count in FEW, MANY:
        daemon = Daemon(folder / str(count)).start()
        stack.callback(daemon.stop)
        daemon.post("/v1/units", {"name": "u", "link": sim_link(), "origin": "simulator"})
        calibrate(daemon)
        daemon.stop()
        repeat_calibration(daemon.state / "tare.db", count)
        labs.append(daemon.start())
        assert daemon.get(VERDICT) == {"health": "ok", "current_revision": count, "stale": False}
    ratios = [compare("a verdict", labs, lambda lab: lab.get(VERDICT), 200),
              compare("one more calibration", labs, calibrate, 5)]
    compare("a retraction", labs, lambda lab: lab.tare("retract", 2), 1)
    return max(ratios) <= 2


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tare-") as name, ExitStack() as exits:
        sys.exit(not main(exits, Path(name)))
