"""200 replayed units calibrate at once while a profile is read: read times against idle."""
import select
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from resource import RLIMIT_NOFILE, getrlimit, setrlimit

import rig
from lab import Daemon, UnixConnection

UNITS = 200
LINE_S = 0.3  # A report then takes about 4 s.
PROFILE = f"/v1/boards/{rig.BOARD}/clocks/usec/profile"


def read_until_told(socket):
    """A process of its own, so that the boards' threads do not delay it."""
    connection, times, failed = UnixConnection(socket), [], 0
    print("ready", flush=True)
    while not select.select([sys.stdin], [], [], 0.001)[0]:
        start = time.perf_counter()
        connection.request("GET", PROFILE)
        reply = connection.getresponse()
        failed += not reply.read() or reply.status != 200
        times.append((time.perf_counter() - start) * 1000)
    times.sort()
    print(len(times), failed, times[len(times) // 2], times[len(times) * 99 // 100], times[-1])


def reads_during(daemon, name, action):
    with subprocess.Popen([sys.executable, __file__, daemon.socket], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as reader:
        reader.stdout.readline()
        action()
        count, failed, p50, p99, most = map(float, reader.communicate()[0].split())
    print(f"  {name:12} {count:6.0f} reads, {failed:.0f} failed; "
          f"p50 {p50:.2f} ms, p99 {p99:.2f} ms, most {most:.1f} ms")
    return p99, failed


def measure(daemon, boards, gate):
    units = [rig.add_unit(daemon, board.link, f"u{n}") for n, board in enumerate(boards)]
    gate.open()
    daemon.run(units[0])
    gate.is_open, gate.arrivals = False, []
    ends = []

    def calibrate_all():
        runs = [rig.submit(daemon, unit) for unit in units]
        gate.reached(UNITS)  # The proof that all are in mid-run together.
        gate.open()
        ends.extend(daemon.finished(run)["status"] for run in runs)
    idle, failed_idle = reads_during(daemon, "idle", lambda: time.sleep(5))
    busy, failed_busy = reads_during(daemon, "calibrating", calibrate_all)
    print(f"  {ends.count('done')} of {UNITS} runs done; read p99 is {busy / idle:.1f}x idle")
    return ends.count("done") == UNITS and not failed_idle and not failed_busy


def main():
    print(__doc__)
    with tempfile.TemporaryDirectory(prefix="tare-") as scratch:
        daemon, gate = Daemon(Path(scratch) / "state").start(), rig.Gate()
        try:
            setrlimit(RLIMIT_NOFILE, (getrlimit(RLIMIT_NOFILE)[1],) * 2)
            boards = [rig.Port(f"{scratch}/tty{n}", rig.riot(rig.BOARD, 40 + n % 5, gate, LINE_S))
                      for n in range(UNITS)]
            sys.exit(not measure(daemon, boards, gate))
        finally:
            daemon.stop()


if __name__ == "__main__":
    if sys.argv[1:]:
        read_until_told(sys.argv[1])
    else:
        main()
