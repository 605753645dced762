"""Uncalibrated precise waits, in turns with clock_nanosleep, a fixed lead and a pure spin."""
import contextlib
import os
import subprocess

from lab import BUILD

WAYS = {"clock_nanosleep": "nanosleep", "fixed lead": "fixed", "spin": "spin", "precise": "precise"}
WAITS_IN_A_TURN = {100: 200, 250: 200, 1000: 100, 4000: 40, 16700: 10}  # By the request in µs.
TURNS = {"quiet": 20, "busy": 8}
LATE_NS = 5000


@contextlib.contextmanager
def running(*commands):
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
                 for command in commands]
    try:
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def compare(kind, usec, turns):
    """Prints a row for each way, and returns how many waits were early."""
    count = WAITS_IN_A_TURN[usec]
    cpu_ns, late_ns = dict.fromkeys(WAYS, 0), {name: [] for name in WAYS}
    with running(*([BUILD / "tests/time_waits", way, kind, str(usec), str(count)]
                   for way in WAYS.values())) as processes:
        for _ in range(turns):
            for name, process in zip(WAYS, processes):
                print(file=process.stdin, flush=True)
                cpu, *late = map(int, process.stdout.readline().split())
                cpu_ns[name] += cpu
                late_ns[name] += late
    count *= turns
    for name, late in late_ns.items():
        late.sort()
        print(f"{kind:7}{usec:6} {name:16}{count:6}{sum(each < 0 for each in late):6}"
              + "".join(f"{late[count * share // 100] / 1000:9.2f}" for share in (50, 99))
              + f"{100 * sum(each > LATE_NS for each in late) / count:9.1f}"
              + f"{cpu_ns[name] / count / 1000:9.1f}{cpu_ns[name] / cpu_ns['fixed lead']:8.2f}",
              flush=True)
    return sum(each < 0 for late in late_ns.values() for each in late)


def main():
    early = 0
    for load, turns in TURNS.items():
        print(f"\n{f'{load}, µs; load average {os.getloadavg()[0]:.1f}':30}{'waits':>6}{'early':>6}"
              f"{'median':>9}{'p99':>9}{'% over 5':>9}{'CPU':>9}{'/fixed':>8}")
        hogs = [["sh", "-c", "while :; do :; done"]] * os.cpu_count() if load == "busy" else []
        with running(*hogs):
            early += sum(compare(kind, usec, turns)
                         for kind in ("sleeps", "loop") for usec in WAITS_IN_A_TURN)
    assert not early, "a wait was early"


if __name__ == "__main__":
    main()
