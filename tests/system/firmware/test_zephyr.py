"""The Zephyr module, on a stand-in whose k_timer ends a tick early, as the kernel's does."""
import re

import pytest

from lab import ROOT
from rtos_builds import VIRT, Project, assert_on_time, checks_of, median, waits_us

WAKE_US = 8  # As in the stand-in.
QEMU = VIRT.replace("shift=6", "shift=4")
COUNTER = "CONFIG_TARE_COUNTER=y\nCONFIG_TARE_COUNTER_HZ=5000000\nCONFIG_TARE_COUNTER_BITS=16"


class Zephyr(Project):
    def __init__(self, scratch, daemon):
        super().__init__(scratch, daemon, "zephyr/application")

    def configure(self, text):
        with open(self.folder / "prj.conf", "a") as conf:
            conf.write(text + "\n")

    def build(self, module=ROOT / "firmware/ports/zephyr", works=True):
        self.run("cmake", "-B", "build", "-G", "Ninja", f"-DZEPHYR_EXTRA_MODULES={module}",
                 "--toolchain", ROOT / "firmware/ports/riscv/toolchain.cmake")
        return self.run("cmake", "--build", "build", works=works)

    def calibrate_probe(self):
        self.configure("CONFIG_TARE_PROBE=y")
        self.build()
        assert re.search(b"info_image=[0-9a-f]{8}", (self.folder / "build/zephyr").read_bytes())
        found = self.calibrate(QEMU, "build/zephyr")
        self.edit("prj.conf", "CONFIG_TARE_PROBE=y\n", "")
        return found

    def paste_recipe(self, clock):
        recipes = self.daemon.get(f"/v1/boards/virt/clocks/{clock}/recipes")
        text, = (each["text"] for each in recipes["constants"]["recipes"] if each.get("usual"))
        self.configure(text)

    def assert_promises(self):
        """Gives the spins by kind, and the checks."""
        output = self.output(QEMU, "build/zephyr")
        (late, spun), checks = waits_us(output, 10), checks_of(output)
        assert late["timer"][0] < -500 and late["padded"][0] >= 0
        for kind in {"precise_sleep", "precise_set", "crowded"} & late.keys():
            assert_on_time(late[kind])
        for kind in "masked", "handler", "loop":
            assert 0 <= late[kind][0] < 5, kind
        assert checks["still_masked"] == 1 and checks["seconds_miscounted"] == 0
        return spun, checks


@pytest.fixture
def zephyr(scratch, daemon):
    return Zephyr(scratch, daemon)


def test_a_counter_is_calibrated_through_the_shell_and_baked(zephyr):
    zephyr.configure(COUNTER + "\nCONFIG_SHELL=y")
    found = zephyr.calibrate_probe()
    assert found.keys() == {"usec", "tick", "busy_wait"}
    assert found["tick"]["pad"] == {"set": 1, "sleep": 0}
    assert "loaded" in found["tick"]["verification"]["conditions"]
    leads = found["usec"]["precise"]["lead"]
    assert all(WAKE_US <= leads[wait] < 50 for wait in ("set", "sleep")), leads
    assert found["usec"]["build"]["facts"].items() >= {
        "os": "zephyr", "os_version": "0.1", "tick_hz": "1000", "counter": "/soc/timer@0",
        "counter_hz": "5000000", "modules": "TICKLESS_KERNEL"}.items()

    zephyr.paste_recipe("tick")
    zephyr.build()
    header = (zephyr.folder / "build/tare/tare/tare/include/tare_constants.h").read_text()
    assert f"USEC_LEAD_SLEEP {leads['sleep']}\n" in header and "TICK_PAD_SET 1\n" in header
    assert (zephyr.folder / "tare.lock").exists()
    spun, checks = zephyr.assert_promises()
    assert 2 * median(spun["precise_sleep"]) < 50, "aborted threads have kept the timers"
    assert checks["loop_spun_usec"] < 50 and checks["chain_cancelled"] == 1

    def timer_code():
        facts = (zephyr.folder / "build/tare/tare/tare/facts.txt").read_text()
        return re.search("timer_code=(.*)", facts)[1]

    assert timer_code() == found["tick"]["build"]["facts"]["timer_code"]
    zephyr.edit("../standin/kernel/sched.c", "WAKE_USEC 8", "WAKE_USEC 2")
    zephyr.build()
    assert timer_code() != found["tick"]["build"]["facts"]["timer_code"]
    zephyr.configure("CONFIG_SYS_CLOCK_TICKS_PER_SEC=500")
    assert "tick_hz: '500' here, '1000' there" in zephyr.build(works=False)


def test_the_cycle_counter_is_calibrated_on_the_console(zephyr):
    found = zephyr.calibrate_probe()["usec"]
    assert found["build"]["facts"]["counter"] == "cycles" and "set" not in found["precise"]["lead"]
    assert found["precise"]["verification"]["early"] == 0


def test_an_uncalibrated_loop_blocks_until_the_last_tick(zephyr):
    assert "learn" in zephyr.build().lower()
    _, checks = zephyr.assert_promises()
    assert 250 < checks["loop_spun_usec"] < 400  # A third of its period.


@pytest.mark.parametrize("wrong, right", [("HZ=4000000", "HZ=5000000"), ("BITS=32", "BITS=16")])
def test_a_counter_that_is_not_as_stated_stops_the_boot(zephyr, wrong, right):
    zephyr.configure(COUNTER.replace(right, wrong))
    zephyr.build()
    assert zephyr.output(QEMU, "build/zephyr") == f"tare: set CONFIG_TARE_COUNTER_{right}\n"


def test_an_nrf_timer_runs_only_on_its_crystal(zephyr):
    zephyr.configure(COUNTER + "\nCONFIG_CLOCK_CONTROL_NRF=y\nCONFIG_STANDIN_CRYSTAL_USEC=1000000")
    zephyr.build()
    assert zephyr.output(QEMU, "build/zephyr").startswith("tare: the high-frequency crystal did")
    zephyr.configure("CONFIG_STANDIN_CRYSTAL_USEC=1500")
    zephyr.build()
    zephyr.assert_promises()


@pytest.mark.parametrize("module", [ROOT, ROOT / "firmware/ports/zephyr"])
def test_each_manifest_leads_to_the_module(module):
    paths = dict(re.findall(r"^  (\w+): (.*)", (module / "zephyr/module.yml").read_text(), re.M))
    assert (module / paths["cmake"]).samefile(ROOT / "firmware/ports/zephyr")
    assert (module / paths["kconfig"]).samefile(ROOT / "firmware/ports/zephyr/Kconfig")
