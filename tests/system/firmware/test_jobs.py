"""Periodic and edge-triggered work in a sketch with learnt leads and serial input, by the pins."""
import pytest

from sketches import job


def assert_punctual(done, median_us):
    assert done.late(0) >= 0 and done.late(50) <= median_us
    assert sorted(late for each in done.late_us for late in each[-20:])[9] <= median_us + 1, "drift"
    assert done.words[0] == "0", "periods dropped"


@pytest.mark.parametrize("name, usec, mcu", [
    ("afterEdge", 100, "atmega2560"), ("every", 1000, "atmega2560"), ("every", 125, "atmega328p")])
def test_callbacks_are_on_time_and_lose_no_byte(scratch, name, usec, mcu):
    done = job(scratch, name, usec, events=1000, mcu=mcu)
    assert_punctual(done, 2)
    assert done.masked_us <= 40 and done.bytes_lost == 0


def test_a_long_list_of_timers_loses_no_byte(scratch):
    done = job(scratch, "every", 500, events=1000, timers=64)
    assert_punctual(done, 2)
    assert done.bytes_lost == 0


@pytest.mark.parametrize("name, usec, per, spare, median_us", [
    ("waitLoop", 125, 2, True, 3), ("waitLoop", 1000000, 44100, True, 3),
    ("waitLoop", 50, 1, False, 7), ("nextLoop", 50, 1, False, 7)])
def test_a_short_period_is_kept(scratch, name, usec, per, spare, median_us):
    done = job(scratch, name, usec, per, events=5000, spare=spare)
    assert_punctual(done, median_us)
    assert done.bytes_lost == 0


def test_a_train_of_pulses_gathers_no_lateness(scratch):
    done = job(scratch, "train", 20, events=450)
    assert done.late(0) >= 0 and max(train[-1] for train in done.late_us) <= 2.5


@pytest.mark.parametrize("usec", [0, 100])
def test_callbacks_that_never_pause_leave_the_loop_running(scratch, usec):
    done = job(scratch, "chain", usec)
    assert done.bytes_lost == 0
    assert int(done.words[1]) > done.seconds * 11520, "a turn for each byte"


def test_an_idle_timer_costs_no_more_than_the_cores_own_interrupts(scratch):
    assert job(scratch, "idle", events=200).masked_us <= 10
