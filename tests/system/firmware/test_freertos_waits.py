"""Precise waits in a FreeRTOS application that does what applications do, on the stand-in."""
import shutil
import subprocess
from collections import defaultdict
from functools import cache

import pytest

from lab import PROGRAMS, ROOT
from rtos_builds import MPS2, median

COUNTS_PER_USEC = 25
ALONE, COMPARE, NARROW = "-UWITH_COMPARE", "-DWITH_COMPARE", " -DBOARD_BITS=16"
BINDINGS = [ALONE, COMPARE, ALONE + NARROW, COMPARE + NARROW]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a program, and gives the numbers that it printed under each name."""
    @cache
    def build(program, flags):
        tree = shutil.copytree(PROGRAMS / "rtos/freertos", tmp_path_factory.mktemp("rtos") / "tree")
        subprocess.run(["make", f"{program}.elf", f"TARE_ROOT={ROOT}", f"TARGET_ARCH={flags}"],
                       cwd=tree / "application", check=True)
        return tree / f"application/{program}.elf"

    @cache
    def run(program, flags, letter="-"):
        command = [*MPS2.split(), build(program, flags),
                   "-device", f"loader,addr=0x20100000,data={ord(letter)},data-len=1"]
        output = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                timeout=120, check=True).stdout
        found = defaultdict(list)
        for name, number in map(str.split, output.splitlines()):
            found[name].append(int.from_bytes(bytes.fromhex(number), signed=True))
        assert found["done"], f"the program crashed after: {output}"
        return found
    return run


def assert_late_by_at_most(usec, counts):
    assert counts and 0 <= min(counts) and max(counts) <= usec * COUNTS_PER_USEC, counts


@pytest.mark.parametrize("binding", BINDINGS)
def test_a_wait_that_may_not_block_spins_and_keeps_the_mask(run, binding):
    found = run("trials", binding, "c")
    for context in "no_scheduler", "critical", "interrupts_off", "suspended", "interrupt":
        assert_late_by_at_most(3, found[context])
    assert found["mask_changed"] == [0] * 7


@pytest.mark.parametrize("binding", BINDINGS)
def test_an_interrupt_above_the_kernels_mask_may_read_the_time(run, binding):
    assert run("trials", binding, "r")["wrong"] == [0]


def test_it_may_also_set_timers(run):
    assert run("trials", COMPARE, "s")["lost"] == [0]


@pytest.mark.parametrize("binding", [ALONE, COMPARE])
def test_a_tick_that_is_slower_than_it_states_makes_no_long_sleep_late(run, binding):
    assert_late_by_at_most(30, run("trials", binding, "o")["late"])


@pytest.mark.parametrize("binding", BINDINGS)
def test_a_period_of_100_ms_with_50_ms_of_work_lasts_100_ms(run, binding):
    found = run("trials", binding, "w")
    assert_late_by_at_most(30, found["late"])
    assert found["missed"] == [0, 0, 0, 2]  # The last work takes 250 ms.


@pytest.mark.parametrize("letter", ["d", "m"], ids=["deleted", "more-than-the-pool"])
@pytest.mark.parametrize("binding", BINDINGS)
def test_other_sleepers_leak_nothing_and_spoil_no_later_sleep(run, binding, letter):
    found = run("trials", binding, letter)
    assert found["sleeps"][0] > 50 and found["early"] == [0] and found["semaphores"][0] <= 8
    assert_late_by_at_most(30, found["late"])
    assert max(found["spun"]) < (260 if COMPARE in binding else 1100) * COUNTS_PER_USEC


@pytest.mark.parametrize("binding", [ALONE, COMPARE])
def test_a_sleep_neither_gives_nor_takes_a_notification(run, binding):
    assert run("trials", binding, "n")["notified"] == [0, 1]


def test_padded_ticks_are_not_early_at_100_hz(run):
    found = run("trials", "-DBOARD_TICK_HZ=100", "t")
    assert_late_by_at_most(10000, found["late"])
    assert found["ticks_in_a_day"] == [8640001]


@pytest.mark.parametrize("binding, way, least_cpu_percent, late_usec", [
    (ALONE, "loop_from_start", 85, 10),
    (ALONE, "loop_0", 85, 10),
    (ALONE, "loop_50", 80, 2),
    (ALONE, "loop_500", 40, 2),
    (ALONE + NARROW, "loop_500", 40, 2),
    (COMPARE, "loop_500", 85, 2),
    (COMPARE, "every", 90, 2)])
def test_a_1_khz_job_is_on_time_and_leaves_the_cpu(run, binding, way, least_cpu_percent, late_usec):
    cpu_permille, *late = run("periodic", binding)[way]
    assert cpu_permille >= 10 * least_cpu_percent
    assert_late_by_at_most(30, late)
    assert median(late) <= late_usec * COUNTS_PER_USEC
