"""As close to on time as the hardware allows, and never early: judged by the simulator's pin."""
import pytest

from avr_builds import build_example, compile_avr, lateness_us, percentile
from lab import PROGRAMS, SIM, sim_link

TICK_US = 4


def assert_overlapping_timers_are_never_early(daemon, scratch, flags):
    daemon.tare("gen", "atmega2560", "--format", "c", "--allow", "simulator",
                "-o", scratch / "tare_constants.h")
    image = compile_avr(scratch / "overlap.elf", PROGRAMS / "avr/overlap.c", flags=flags)
    for late in lateness_us(SIM, image).values():
        assert len(late) > 1000
        assert late[0] >= 0
        assert late[-1] > 5 * TICK_US, "the timers never met"


@pytest.mark.parametrize("flags", ["-Os", "-O2", "-O2 -flto"])
def test_baked_timers_are_on_time(daemon, scratch, start_sim, flags):
    pty = start_sim(image=build_example(scratch / "build", "probe", flags, daemon.url))
    daemon.tare("unit", "add", "mega", f"serial:{pty}", "--origin", "simulator")
    daemon.tare("calibrate", "mega")
    profile = daemon.tare_json("profile", "atmega2560")
    assert profile["verification"]["reference"] == "own-clock"
    assert set(flags.split()) <= set(profile["build"]["facts"]["opt"].split())

    late = lateness_us(SIM, build_example(scratch / "build", "example", flags, daemon.url))
    for kind in ("set", "sleep"):
        assert len(late[kind]) >= 1000
        assert 0 <= late[kind][0] <= 3 * TICK_US
        assert percentile(late[kind], 99) <= 6 * TICK_US
    assert_overlapping_timers_are_never_early(daemon, scratch, flags)


@pytest.mark.parametrize("flags", ["-Os", "-O2 -flto"])
def test_the_pin_as_reference_comes_within_a_tick(daemon, scratch, flags):
    probe = build_example(scratch / "build", "probe", flags, daemon.url)
    vcd = scratch / "pins.vcd"
    # An oscillator that is 0.5 % off must not pass for overhead.
    daemon.tare("unit", "add", "mega", f"{sim_link(probe)} --ppm 5000 --vcd {vcd}",
                "--origin", "simulator")
    daemon.tare("calibrate", "mega", "--quick")
    before = daemon.tare_json("profile", "atmega2560")
    daemon.tare("verify", "mega", "--capture", vcd)

    profile = daemon.tare_json("profile", "atmega2560")
    assert profile["verification"]["reference"] == "pin"
    assert profile["verification"]["early"] == 0
    assert abs(profile["verification"]["own_clock_bias_ns"]) < 1000 * TICK_US
    assert profile["adjust"]["set"] > before["adjust"]["set"]
    for late in lateness_us(SIM, build_example(scratch / "build", "example", flags,
                                               daemon.url)).values():
        assert 0 <= late[0] < TICK_US
    assert_overlapping_timers_are_never_early(daemon, scratch, flags)

    daemon.tare("verify", "mega")
    assert daemon.tare_json("profile", "atmega2560")["health"] == "ok"
