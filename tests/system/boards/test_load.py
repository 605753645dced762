"""The costs that a probe measures, against what the simulator and the pin show of the same work."""
import itertools
import struct
from fractions import Fraction

import sketches
from avr_builds import compile_avr, flash_and_ram_bytes, run_job
from lab import PROGRAMS, SIM, probe_image, sim_link
from pytest import approx

WITHIN = 0.15
JOBS = list(itertools.product(("stock", "precise"), ("set", "sleep")))  # As in periodic.c.


def calibrated(daemon, link):
    daemon.post("/v1/units", {"name": "mega", "link": link, "origin": "simulator"})
    [profile] = daemon.run("mega", kind="calibrate", quick=True, clock="usec")["results"]
    assert profile["status"] == "verified" and profile["precise"]["verification"]["early"] == 0
    return profile


def around(shortest_ns):
    """Periods in µs that are too short, and long enough."""
    return int(shortest_ns * (1 - WITHIN) / 1000), int(shortest_ns * (1 + WITHIN) / 1000) + 1


def test_the_bare_ports_costs_are_what_the_simulator_shows(daemon, scratch):
    profile = calibrated(daemon, sim_link())
    leads = "-DLEAD_SET={set} -DLEAD_SLEEP={sleep}".format(**profile["precise"]["lead"])
    image = compile_avr(scratch / "periodic.elf", PROGRAMS / "avr/periodic.c", flags=f"-Os {leads}",
                        precise=True).read_bytes()

    def job(index, usec, events):
        patched = scratch / "job.elf"
        patched.write_bytes(image.replace(b"OPTION", struct.pack("<3H", index, usec, events)))
        return run_job(SIM, patched, Fraction(usec), serial=False)

    for index, (calls, wait) in enumerate(JOBS):
        load = {key: figures[wait] for key, figures in profile["load"][calls].items()}
        assert load["cpu_share"] == approx(1 - job(index, 1000, 1000).asleep, rel=WITHIN)
        # The job is over before the timer service's own interrupt, which comes every 65 ms.
        assert load["masked_ns"] / 1000 == approx(job(index, 1000, 50).masked_us, rel=WITHIN)
        short, enough = around(load["shortest_period_ns"])
        assert job(index, short, 300).late(100) > short
        assert job(index, enough, 300).late(100) < enough

    rows = daemon.request("GET", "/v1/runs/1/samples?format=csv").body.decode().splitlines()
    assert {wait for wait in ("set", "sleep") for row in rows
            if f"precise,{wait},periodic" in row} == {"set", "sleep"}

    lock = scratch / "tare.lock"
    daemon.tare("gen", "atmega2560", "--allow", "simulator", "--lock", lock)
    [clock] = daemon.tare_json("gate", 1, "--lock", lock)["clocks"]
    assert len([each for each in clock["checks"] if each["name"].startswith("precise.")]) == 8


def test_a_probe_may_leave_the_costs_out(daemon, scratch):
    image = compile_avr(scratch / "probe.elf", flags="-Os -DTARE_PROBE_WITHOUT_COSTS", probe=True,
                        precise=True)
    assert "load" not in calibrated(daemon, sim_link(image))
    assert flash_and_ram_bytes(image)[0] < flash_and_ram_bytes(probe_image())[0] - 5000


def test_a_sketchs_costs_are_what_the_simulator_shows(daemon, scratch):
    (scratch / "Probe").mkdir()
    sketch = scratch / "Probe/Probe.ino"
    sketch.write_text("#define TARE_PRECISE_TIMER 4\n" +
                      (sketches.LIBRARY / "examples/Probe/Probe.ino").read_text())
    image = sketches.build(sketch, scratch / "probe", "atmega2560")
    load = calibrated(daemon, sim_link(image))["load"]["precise"]

    # The main loop's turns, beside a period of 1 ms and beside one of 50 ms.
    busy = sketches.job(scratch, "every", 1000, events=500)
    free = sketches.job(scratch, "every", 50000, events=10)
    taken = 1 - int(busy.words[1]) / int(free.words[1])
    assert load["cpu_share"] == {"set": approx(taken, rel=WITHIN)}
    assert load["masked_ns"]["set"] / 1000 == approx(busy.masked_us, rel=WITHIN)
    short, enough = around(load["shortest_period_ns"]["set"])
    assert sketches.job(scratch, "every", short, events=200).late(100) > short
    assert sketches.job(scratch, "every", enough, events=200).late(100) < enough
