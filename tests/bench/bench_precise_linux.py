"""Precise sleeps with the lab's leads, beside clock_nanosleep and a fixed lead, in turns."""
import os
import subprocess
import tempfile
from pathlib import Path

from lab import BUILD, Daemon, probe_image

REQUEST_US, WAITS, ROUNDS = 1000, 200, 25
FIXED_LEAD_US = 125


def measured_leads_us():
    with tempfile.TemporaryDirectory(prefix="tare-") as folder:
        daemon = Daemon(Path(folder) / "state").start()
        try:
            daemon.tare("unit", "add", "here", f"exec:{probe_image('posix')}", "--origin", "host")
            daemon.tare("calibrate", "here", "--clock", "clock_nanosleep")
            covers = daemon.tare_json("profile", "posix")["precise"]["covers"]
        finally:
            daemon.stop()
    return {cover: covers[cover]["sleep"] for cover in ("p99", "max")}


def time_waits(way, lead_us):
    command = [BUILD / "tests/time_waits", way, *map(str, (lead_us, REQUEST_US, WAITS))]
    cpu_ns, *late_ns = map(int, subprocess.check_output(command, timeout=60).split())
    return cpu_ns, late_ns


def main():
    ways = {"clock_nanosleep": ("nanosleep", 0), "fixed lead": ("fixed", FIXED_LEAD_US)}
    ways |= {f"precise, {cover}": ("precise", us) for cover, us in measured_leads_us().items()}
    cpu_ns, late_ns = dict.fromkeys(ways, 0), {name: [] for name in ways}
    for _ in range(ROUNDS):
        for name, way in ways.items():
            cpu, late = time_waits(*way)
            cpu_ns[name] += cpu
            late_ns[name] += late

    count = ROUNDS * WAITS
    print(f"{count} sleeps of {REQUEST_US} µs, in µs; load average {os.getloadavg()[0]:.1f}")
    print(f"  {'':16}{'lead':>5}{'early':>6}{'p50':>8}{'p90':>8}{'p99':>8}{'CPU':>7}{'/fixed':>8}")
    for name, (_, lead_us) in ways.items():
        late = sorted(late_ns[name])
        print(f"  {name:16}{lead_us:5}{sum(each < 0 for each in late):6}"
              + "".join(f"{late[count * share // 100] / 1000:8.2f}" for share in (50, 90, 99))
              + f"{cpu_ns[name] / count / 1000:7.1f}{cpu_ns[name] / cpu_ns['fixed lead']:8.2f}")
    assert min(map(min, late_ns.values())) >= 0, "a wait was early"


if __name__ == "__main__":
    main()
