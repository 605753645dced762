"""Faults that are planted in a simulated board's timer service, as the real programs tell them."""
import pytest

from avr_builds import compile_avr, probe_stating
from lab import PROGRAMS, sim_link
from riot_application import Application, calibrate

GEN = "gen", "atmega2560", "--allow=simulator"
WRAP = " -Wl,--wrap=tare_board_init,--wrap=tare_sleep,--wrap=tare_periodic_start"


class Lab:
    """Its images state no facts, so the daemon takes them all for one build."""

    def __init__(self, daemon, scratch):
        self.daemon, self.tare, self.scratch = daemon, daemon.tare, scratch
        for unit in "ab":
            link = f"{sim_link(scratch / f'{unit}.elf')} --vcd {scratch / f'{unit}.vcd'}"
            self.tare("unit", "add", unit, link, "--origin", "simulator")

    def flash(self, flags="-Os", unit="a"):
        compile_avr(self.scratch / f"{unit}.elf", PROGRAMS / "avr/faults.c",
                    flags=flags + WRAP, probe=True)

    def calibrate(self, flags="-Os", unit="a", status=0):
        self.flash(flags, unit)
        done = self.tare("calibrate", unit, "--quick", status=status)
        return done.stdout + done.stderr

    @property
    def profile(self):
        return self.daemon.get("/v1/boards/atmega2560/clocks/usec/profile")


@pytest.fixture
def lab(daemon, scratch):
    return Lab(daemon, scratch)


@pytest.mark.parametrize("fault, reason", [
    ("-DSLEEP_USEC=usec-(usec>>13)", "long waits fire early"),
    ("-DPERIOD_USEC=usec-100", "a periodic timer fires early")])
def test_a_rejected_calibration_makes_the_profile_unsafe_until_one_passes(lab, fault, reason):
    lab.calibrate("-Os " + fault.split("=")[0] + "=usec")
    assert reason in lab.calibrate("-Os " + fault, status=4)
    assert (lab.profile["revision"], lab.profile["health"]) == (1, "unsafe")
    lab.tare(*GEN, status=4)
    assert 'health="unsafe"} 1' in lab.daemon.request("GET", "/metrics").body.decode()
    assert "revision 1, is unsafe: on unit a" in lab.daemon.log.read_text()
    lab.calibrate()
    lab.tare(*GEN)
    assert "revision 3, is ok" in lab.daemon.log.read_text()


def test_a_slow_periodic_timer_is_in_the_headline(lab):
    assert "periodic timer runs 10.0 % slow" in lab.calibrate("-Os -DPERIOD_USEC=usec+1000")


def test_baked_constants_that_fire_early_fail_a_verification_but_not_the_profile(lab):
    assert "baked in" in lab.calibrate("-Os -DBAKED_SET=60")
    assert "baked in" in lab.tare("verify", "a", status=4).stdout
    assert lab.profile["health"] == "ok"


def test_a_service_that_is_early_by_design_gets_a_pad_from_a_plain_probe(lab):
    lab.calibrate("-Os -DSLEEP_USEC=usec>300?usec-300:0")
    assert lab.profile["status"] == "verified" and 232 <= lab.profile["pad"]["sleep"] <= 256
    assert f"TARE_USEC_PAD_SLEEP {lab.profile['pad']['sleep']}" in lab.tare(*GEN).stdout
    assert "pad" in lab.tare(*GEN, "--format", "xenomai", status=None).stderr
    lab.tare("verify", "a")


def test_an_old_capture_neither_clears_unsafe_nor_displaces_a_calibration(lab, scratch):
    lab.calibrate("-O0")
    marker = lab.daemon.run("a", kind="verify", marker=True)["id"]
    capture = (scratch / "a.vcd").rename(scratch / "old.vcd")
    lab.flash("-Os")
    lab.tare("verify", "a", status=4)
    lab.tare("import", capture, "--run", marker, status=None)
    assert lab.profile["verification"]["reference"] == "pin" and lab.profile["health"] == "unsafe"

    lab.calibrate("-Os")
    current = lab.profile
    with capture.open("a") as changed:  # So that it is no duplicate.
        changed.write("\n")
    lab.tare("import", capture, "--run", marker, status=None)
    assert lab.profile == current and current["health"] == "ok"


def test_a_slow_unit_hides_no_drift_and_shows_in_the_lateness(lab):
    lab.calibrate("-Os", "a")
    lab.calibrate("-O0", "b")
    assert lab.profile["health"] == "ok" and lab.profile["lateness_ns"]["sleep"]["max"] > 60000
    lab.flash("-Os -DSLEEP_USEC=usec+30", "a")
    lab.tare("verify", "a", status=None)
    assert lab.profile["health"] == "drifted" and "on unit a" in lab.profile["health_reason"]


def test_lone_constants_that_became_early_are_refused(daemon, scratch):
    application = Application(scratch)
    with_entry_us = "CFLAGS_OPT=-Os -DENTRY_BY_LINKER -Wl,--defsym=standin_entry_us={}".format
    application.attach_probe(daemon, with_entry_us(50))
    calibrate(daemon)
    application.make("TARE_PROBE=1", with_entry_us(20))
    application.image.rename(scratch / "probe.elf")
    daemon.tare("verify", "unit", status=4)
    daemon.tare("gen", "mega", "--allow=simulator", "--lone", status=4)
    assert "lone timer" in daemon.tare_json("profile", "mega")["health_reason"]


def test_builds_that_differ_in_any_stated_fact_have_their_own_constants(lab, scratch):
    for tick_hz, flags in ("100", "-O0"), ("1000", "-Os"):
        probe_stating(scratch / "a.elf", {"os": "mine", "tick_hz": tick_hz}, flags)
        lab.tare("calibrate", "a", "--quick")
    for revision, tick_hz in (1, 100), (2, 1000):
        assert f"revision {revision}," in lab.tare(*GEN, f"--fact=tick_hz={tick_hz}").stdout
