"""The NuttX application and `gen --format nuttx`, on a stand-in that has delays planted in it."""
import pytest

from rtos_builds import VIRT, NuttX, assert_on_time, checks_of, median, waits_us

ENTRY_US, DISPATCH_US, SWITCH_US, REARM_US = 10, 12, 20, 25  # As in its kernel.c.
CANNOT_BLOCK = "boot", "handler", "masked", "idle"
HRTIMER = "CONFIG_HRTIMER=y\n"
PERIODIC = "CONFIG_SCHED_TICKLESS=n\nCONFIG_SCHED_TICKLESS_ALARM=n\n"
NO_COUNTER = "CONFIG_TARE_COUNTER_ADDRESS=0x0\n"


@pytest.fixture
def system(scratch, daemon):
    return NuttX(scratch, daemon)


def test_the_knob_makes_timers_less_late_at_one_interrupt_each(system):
    assert "TARE_LEAD_LEARN" in system.build()
    found = system.calibrate(VIRT, "nuttx.elf")["wdog"]
    assert found["build"]["facts"].items() >= {
        "os": "nuttx", "os_version": "0.1-standin", "usec_per_tick": "1", "timer_adjust_usec": "0",
        "modules": "SCHED_TICKLESS SCHED_TICKLESS_ALARM"}.items()
    more_us = found["adjust"]["set"] + found["adjust"]["sleep"] - ENTRY_US - DISPATCH_US - SWITCH_US
    assert 0 < more_us < REARM_US, "an application may lack the timer that precise waits keep set"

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


# The most that a sleep and a callback may be late, and a sleep spin, at the median.
@pytest.mark.parametrize("options, tick_us, sleep_us, set_us, spin_us", [
    pytest.param("", 1, 2, 2, 100, id="tickless"),
    pytest.param("", 1000, 2, 1000, 1000, id="long tick"),
    pytest.param(HRTIMER, 1000, 2, 2, 100, id="hrtimers"),
    pytest.param(HRTIMER + PERIODIC, 1000, 2, 1000, 1000, id="hrtimers on a periodic tick"),
    pytest.param(PERIODIC, 100, 2, 2, 250, id="short periodic tick"),
    pytest.param(PERIODIC + NO_COUNTER, 1000, 2000, 2000, 0, id="a count that stands still")])
def test_waits_learn_their_leads_and_work_in_every_context(system, options, tick_us, sleep_us,
                                                           set_us, spin_us):
    system.configure(f"{options}CONFIG_USEC_PER_TICK={tick_us}")
    system.run("make", "APPLICATION=../../application/contexts.c")
    output = system.output(VIRT, "nuttx.elf", "waits\n")
    late, spun = waits_us(output, 10)
    assert late.keys() == {"precise_sleep", "precise_set", "baked", *CANNOT_BLOCK}
    assert min(min(each) for each in late.values()) >= 0
    assert median(late["precise_sleep"]) < sleep_us and median(late["precise_set"]) < set_us
    assert median(spun["precise_sleep"]) <= spin_us and spun["baked"][0] <= 2 * spin_us
    assert spun["precise_set"][-1] <= 300, "a callback spins with interrupts masked"
    for kind in CANNOT_BLOCK:
        assert late[kind][0] < (15000 if NO_COUNTER in options else 3), kind
    assert checks_of(output) == {"left_on_stack": 0, "still_masked": 1, "chain_cancelled": 1,
                                 **({} if PERIODIC in options else {"missed": 3 * 3600 * 10})}
