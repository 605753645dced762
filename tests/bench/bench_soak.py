"""2,000 runs on replayed boards, good and bad: memory and descriptors must stay flat."""
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import rig
from lab import Daemon

ROUNDS, RUNS_PER_UNIT = 10, 10
WARM_ROUNDS = 3  # For SQLite's caches to fill.
MOST_GROWTH = 1.10


def resident_kb(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1])


def add_units(daemon, boards):
    hooks = {"acquire": "echo taken", "reset": ":", "release": "echo given back"}
    units = [rig.add_unit(daemon, board.link, f"u{n}", hooks=hooks if n % 4 == 0 else {})
             for n, board in enumerate(boards)]
    return units + [rig.add_unit(daemon, "exec:echo broken >&2; exit 1", "dies"),
                    rig.add_unit(daemon, "", "refused", hooks={"acquire": "false"})]


def soak(daemon, units):
    ends, marks = Counter(), []
    for _ in range(ROUNDS):
        runs = [rig.submit(daemon, unit) for _ in range(RUNS_PER_UNIT) for unit in units]
        for run in runs[-len(units):][:2]:
            daemon.request("POST", f"/v1/runs/{run}/cancel", {})
        ends.update(daemon.finished(run)["status"] for run in runs)
        time.sleep(0.1)
        marks.append((ends.total(), resident_kb(daemon), rig.descriptors_of(daemon)))
        print("  {:5} runs {:7} kB {:4} descriptors".format(*marks[-1]))
    return ends, marks


def main():
    print(__doc__)
    with tempfile.TemporaryDirectory(prefix="tare-") as scratch:
        boards = [rig.Port(f"{scratch}/tty{n}", rig.riot(set_us=40 + n)) for n in range(14)]
        boards += [rig.Server(rig.riot()) for _ in range(4)]
        daemon = Daemon(Path(scratch) / "state").start()
        try:
            ends, marks = soak(daemon, add_units(daemon, boards))
            children = len(rig.children_of(daemon))
        finally:
            daemon.stop()
            for board in boards:
                board.unplug()
    warm, last = marks[WARM_ROUNDS - 1:][:3], marks[-3:]
    (warm_kb, warm_fds), (last_kb, last_fds) = (
        [median(mark[column] for mark in span) for column in (1, 2)] for span in (warm, last))
    print(f"  ends: {dict(ends)}; processes left: {children}")
    print(f"  last three rounds against three warm ones: memory {last_kb / warm_kb:.2f}x, "
          f"descriptors {last_fds - warm_fds:+}")
    good_failed = ends["failed"] != 2 * ROUNDS * RUNS_PER_UNIT
    sys.exit(last_kb > warm_kb * MOST_GROWTH or last_fds > warm_fds or children or good_failed)


if __name__ == "__main__":
    main()
