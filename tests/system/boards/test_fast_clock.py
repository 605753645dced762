"""A board whose clock is fast passes by its own stopwatch, so the host's clock has to judge it."""
import itertools
import time

import pytest

import rig
from importing import FIXTURES
from lab import sim_link, wait_for
from sketches import BOARDS, build

pytest_plugins = ["rig_fixtures"]


def probe_sketch(folder, mcu, setup=""):
    (folder / "Probe").mkdir()
    (folder / "Probe/Probe.ino").write_text(f"""
        #include <Tare.h>
        void setup() {{ Serial.begin(115200); {setup}; tare_probe_serve(Serial, 8); }}
        void loop() {{}}""")
    return build(folder / "Probe/Probe.ino", folder / "build", mcu)


def hardware(daemon, link, dialect="tare", name="unit", **settings):
    return rig.add_unit(daemon, link, name, dialect, origin="hardware", **settings)


def assert_fast(run):
    assert run["results"][0]["status"] == "rejected"
    reason = run["error"]
    assert "clock is fast" in reason and "F_CPU" in reason and "prescaler" in reason


def test_a_sketch_that_speeds_up_timer0_is_rejected(start_daemon, scratch):
    image = probe_sketch(scratch, "atmega2560", "TCCR0B = (TCCR0B & ~7) | 2")
    labs = itertools.count()

    def kept_up():
        """A busy host holds the simulator back, and then its clock is not fast."""
        daemon = start_daemon(state=f"lab{next(labs)}")
        hardware(daemon, f"{sim_link(image)} --realtime")
        said = daemon.tare("calibrate", "unit", "--quick", "--clock", "usec", status=None)
        return "clock is fast" in said.stderr and (daemon, said.returncode)

    daemon, status = wait_for(kept_up, "a run that the host kept up with", 240)
    # In some runs the board's own stopwatch sees an early precise wait too.
    precise = daemon.get("/v1/runs/1")["results"][0]["precise"]
    assert status == (4 if precise["verification"]["early"] else 1)
    daemon.tare("gen", "atmega2560", "--format", "c", status=3)


def test_every_kind_of_run_rejects_an_8_mhz_build_on_a_16_mhz_board(daemon, scratch, monkeypatch):
    monkeypatch.setitem(BOARDS, "atmega328p", "pro:cpu=8MHzatmega328")
    hardware(daemon, f"{sim_link(probe_sketch(scratch, 'atmega328p'), 'atmega328p')} --realtime")
    given = {"kind": "verify", "adjust": {"set": 0, "sleep": 0}}
    for job in {"quick": True}, given, {**given, "marker": True}:
        assert_fast(daemon.run("unit", clock="usec", **job))


def late(seconds):
    """A link that holds back the end of each reply."""
    def outward(data):
        time.sleep(seconds * (b" ok " in data))
        return data
    return outward


def test_the_line_is_at_five_per_cent(daemon, serve):
    """At 6 % the link's delay hides the gain of a wait of a second."""
    runs = {}
    for ppm in 40000, 60000:
        board = rig.probe(outward=late(0.01), flags=["--realtime", "--ppm", str(ppm)])
        unit = hardware(daemon, serve(board).link, name=f"u{ppm}")
        runs[ppm] = rig.submit(daemon, unit, quick=True)
    assert daemon.finished(runs[40000])["results"][0]["status"] == "verified"

    def rejected():
        """A busy host holds the simulator back, and then its clock is not fast."""
        run = daemon.finished(runs.pop(60000, None) or rig.submit(daemon, unit, quick=True))
        return run["results"][0]["status"] == "rejected" and run
    assert_fast(wait_for(rejected, "a run that the host kept up with", 240))


def test_a_link_that_stalls_and_bursts_rejects_no_good_board(daemon, serve):
    def bursty(data):
        time.sleep(max(0, 0.4 - time.monotonic() % 1))
        return data
    hardware(daemon, serve(rig.probe(bursty, bursty, flags=["--realtime"])).link)
    assert daemon.run("unit", quick=True)["results"][0]["status"] == "verified"


def riot(console, seconds):
    """A test of RIOT's that takes this long, behind a link that delivers its output at the end."""
    def firmware(cable):
        while b"s" not in cable.read():
            cable.write(b"READY\n")
        cable.wait(seconds=seconds)
        cable.write(b"START\n" + console.split(b"START\n")[-1])
        rig.silent(cable)
    return firmware


@pytest.mark.parametrize("log, seconds", [("ztimer/form5.log", 2.15),
                                          ("usleep/with_offset.log", 2)])
def test_riots_own_tests_are_timed_too(daemon, serve, log, seconds):
    console = (FIXTURES / log).read_bytes().replace(b"ran for 160011", b"ran for 2000000")
    good, fast = [rig.submit(daemon, hardware(daemon, serve(riot(console, seconds / speed)).link,
                                              "riot", f"u{speed}", board="demo-board"))
                  for speed in (1, 2)]
    assert_fast(daemon.finished(fast))
    assert daemon.finished(good)["results"][0]["status"] == "unverified"
