"""A million precise waits by the simulator's pin: no leads, measured, learnt and absurd ones."""
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from avr_builds import ABSURD, LEARNT, build_example, percentile, precise_lateness_us
from lab import Daemon, sim_link

FLAGS = ("-O0", "-Os", "-O2 -flto")
KINDS = ("set", "sleep", "short-sleep", "overlap-set", "overlap-sleep", "nested", "long")
WAITS = {"no leads": 120_000, "measured": 100_000, "learnt": 60_000, "absurd": 18_000}


def measured_leads(daemon, folder, flags):
    probe = build_example(folder, "probe", flags, daemon.url)
    daemon.tare("unit", "add", folder.name, sim_link(probe), "--origin", "simulator")
    precise = daemon.run(folder.name)["results"][0]["precise"]
    spin_us = [round(precise["spin_ns"][kind]["p50"] / 1000) for kind in ("set", "sleep")]
    print(f"{flags:11}leads {precise['lead']} µs; a lone set and sleep spin {spin_us} µs")
    return {"LEAD_SET": precise["lead"]["set"], "LEAD_SLEEP": precise["lead"]["sleep"]}


def measure(job):
    seed, (flags, name, constants) = job
    with tempfile.TemporaryDirectory(prefix="tare-") as folder:
        return precise_lateness_us(Path(folder), WAITS[name], seed, flags, **constants)


print("Precise waits on an ATmega2560 (simulator)")
with tempfile.TemporaryDirectory(prefix="tare-") as scratch:
    lab = Daemon(Path(scratch) / "state").start()
    try:
        leads = [measured_leads(lab, Path(scratch) / f"build{i}", x) for i, x in enumerate(FLAGS)]
    finally:
        lab.stop()
jobs = [(flags, name, constants) for flags, measured in zip(FLAGS, leads)
        for name, constants in [("no leads", {}), ("measured", measured), ("learnt", LEARNT),
                                *(("absurd", each) for each in ABSURD)]]
print(f"{'µs late, p50/p99':21}" + "".join(f"{kind:>15}" for kind in KINDS))
count = early = 0
with ThreadPoolExecutor(os.cpu_count()) as pool:
    for (flags, name, _), late in zip(jobs, pool.map(measure, enumerate(jobs, 1))):
        count += sum(map(len, late.values()))
        early += sum(value < 0 for values in late.values() for value in values)
        if name != "absurd":
            print(f"{flags:11}{name:10}" + "".join(
                f"{percentile(late[x], 50):.1f}/{percentile(late[x], 99):.1f}".rjust(15)
                for x in KINDS), flush=True)
print(f"{early} of {count:,} were early")
raise SystemExit(early > 0)
