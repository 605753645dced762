"""The NuttX application and `gen --format nuttx`, on a stand-in that has delays planted in it."""
import pytest

from rtos_builds import VIRT, NuttX, assert_on_time, median

ENTRY_US, DISPATCH_US, SWITCH_US = 10, 12, 20  # As in its kernel.c.


@pytest.fixture
def system(scratch, daemon):
    return NuttX(scratch, daemon)


def test_the_knob_makes_timers_less_late_at_one_interrupt_each(system):
    assert "TARE_LEAD_LEARN" in system.build()
    found = system.calibrate(VIRT, "nuttx.elf")["wdog"]
    assert found["build"]["facts"].items() >= {
        "os": "nuttx", "os_version": "0.1-standin", "usec_per_tick": "1", "timer_adjust_usec": "0",
        "modules": "SCHED_TICKLESS SCHED_TICKLESS_ALARM"}.items()
    assert found["adjust"]["set"] + found["adjust"]["sleep"] > ENTRY_US + DISPATCH_US + SWITCH_US

    system.make_tare("tare-gen")
    before, _ = system.waits()
    assert_on_time(before["precise_sleep"])
    assert_on_time(before["precise_set"])

    system.make_tare("tare-kconfig")
    system.configure((system.folder / "../apps/tare/tare.config").read_text())
    after, second_interrupts = system.waits()
    assert after["wd_start"][0] >= 0 and not second_interrupts
    assert median(before["wd_start"]) - median(after["wd_start"]) >= ENTRY_US - 3

    system.configure(f"CONFIG_TIMER_ADJUST_USEC={found['overhead_ns']['irq'] // 1000}")
    whole_overhead, second_interrupts = system.waits()
    assert second_interrupts and median(whole_overhead["wd_start"]) > median(after["wd_start"])


def test_hrtimers_carry_precise_waits_and_have_no_knob(system):
    system.configure("CONFIG_HRTIMER=y")
    system.build()
    found = system.calibrate(VIRT, "nuttx.elf")
    assert {clock: result["adjust"]["set"] > 0 for clock, result in found.items()} == {
        "usec": False, "wdog": True, "hrtimer": True}
    assert "without HRTIMER" in system.make_tare("tare-kconfig", works=False)
    system.make_tare("tare-gen")
    late, _ = system.waits()
    assert_on_time(late["precise_sleep"])
    assert_on_time(late["precise_set"])


def test_on_a_coarse_tick_count_precise_waits_are_late_and_never_early(system):
    system.configure("CONFIG_USEC_PER_TICK=100\nCONFIG_TARE_COUNTER_ADDRESS=0x0")
    late, _ = system.waits()
    assert 0 <= late["precise_sleep"][0] and late["precise_sleep"][-1] < 300
    assert 0 <= late["precise_set"][0]
