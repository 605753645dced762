"""The daemon's CPU for each calibration among 1,000 like units, against 30; the aim is 1.5x."""
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from resource import RLIMIT_NOFILE, getrlimit, setrlimit
from statistics import median

import rig
from lab import Daemon
from service import sql
from usage import cpu_seconds, memory_mb

FEW, MANY = 30, 1000
ROUNDS = 5


def calibrate_ms(daemon: Daemon, units: list[str]) -> float:
    """Watches the database itself, so that the waiting costs the daemon nothing."""
    before = cpu_seconds(daemon)
    for unit in units:
        rig.submit(daemon, unit)
    while sql(daemon.state / "tare.db", "SELECT id FROM runs WHERE NOT finished_s LIMIT 1"):
        time.sleep(0.2)
    spent = cpu_seconds(daemon) - before
    assert not sql(daemon.state / "tare.db", "SELECT error FROM runs WHERE status <> 'done'")
    return 1000 * spent / len(units)


def main(stack: ExitStack, folder: Path) -> bool:
    print(f"{__doc__}\nEach unit replays RIOT's overhead test over TCP.")
    setrlimit(RLIMIT_NOFILE, (getrlimit(RLIMIT_NOFILE)[1],) * 2)
    server = rig.Server(rig.riot())
    stack.callback(server.unplug)
    labs, first = {}, {}
    for count in FEW, MANY:
        daemon = Daemon(folder / str(count)).start()
        stack.callback(daemon.stop)
        units = [rig.add_unit(daemon, server.link, f"u{number}") for number in range(count)]
        first[count] = calibrate_ms(daemon, units)
        labs[count] = daemon, units[:FEW]
    rounds = [{count: calibrate_ms(*lab) for count, lab in labs.items()} for _ in range(ROUNDS)]
    again = {count: median(each[count] for each in rounds) for count in labs}
    for name, ms in ("every unit, once", first), (f"{FEW} again, median of {ROUNDS}", again):
        print(f"  {name:24} {ms[FEW]:5.2f} ms among {FEW}, {ms[MANY]:5.2f} ms among {MANY:,}: "
              f"{ms[MANY] / ms[FEW]:.2f}x")
    print(f"  peak memory with {MANY:,}: {memory_mb(labs[MANY][0], 'VmHWM'):.0f} MB")
    return all(ms[MANY] <= 1.5 * ms[FEW] for ms in (first, again))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tare-") as name, ExitStack() as exits:
        sys.exit(not main(exits, Path(name)))
