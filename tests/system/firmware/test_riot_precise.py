"""Precise waits on the stand-in for RIOT, by the simulator's pin."""
import re
import statistics
from collections import namedtuple

import pytest

from avr_builds import call, run_job
from lab import BIN, SIM
from mock_lab import mock_fixture, profile  # noqa: F401
from riot_application import SET_US, Application

LEADS = "-DTARE_USEC_LEAD_SET=400 -DTARE_USEC_LEAD_SLEEP=520"
SPARE = "TARE_PRECISE_TIMER=1 TARE_PRECISE_HZ=2000000"
CALLS = """#include "tare_precise.h"
#define START() tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP)
#define SLEEP(us) tare_precise_sleep(us)
#define SET(us) tare_precise_set(&timer, us, on_timer, NULL)
#define TIMER struct tare_precise_timer timer
"""


def with_precise_calls(application):
    main = application.folder / "main.c"
    main.write_text(CALLS + main.read_text())
    return application


def medians_us(lateness):
    assert min(late[0] for late in lateness.values()) >= 0, "early"
    return {kind: statistics.median(late) for kind, late in lateness.items()}


Outcome = namedtuple("Outcome", "result ztimer_sets blocks keeps_awake")


def run(scratch, job, period_us, words, modules="", flags="", serial=False):
    """A job of jobs.c."""
    application = Application(scratch, f"ztimer_usec {modules}", source="jobs.c")
    application.make(f"CFLAGS_OPT=-Os -DJOB={job} -DTARE_BAUD=57600 {flags}", *words.split())
    done = run_job(SIM, application.image, period_us, serial=serial)
    return done, Outcome(*map(int, done.words))


@pytest.mark.parametrize("modules", ["ztimer_usec", "ztimer_usec ztimer_ondemand"])
@pytest.mark.parametrize("spare, most_us", [("", 10), ("1", 6)])
def test_the_calls_are_on_time_under_constants_that_are_early(scratch, modules, spare, most_us):
    application = with_precise_calls(Application(scratch, modules))
    late = application.lateness_us(f"CFLAGS_OPT=-Os {LEADS}", f"TARE_PRECISE_TIMER={spare}")
    assert len(late) == 4 and max(medians_us(late).values()) <= most_us


@pytest.mark.parametrize("flags", ["-Os", "-O2 -flto"])
def test_one_variable_makes_the_sleeps_of_one_clock_precise(scratch, flags):
    application = Application(scratch, "ztimer_usec ztimer_msec")
    late = application.lateness_us("TARE_PRECISE=1", f"CFLAGS_OPT={flags} {LEADS}")
    assert late.pop("lone-set")[-1] < 0 and late.pop("overlapping-set"), "sets are left alone"
    assert SET_US < late.pop("msec-sleep")[0] < 1000
    assert max(medians_us(late).values()) <= 8


@pytest.mark.parametrize("words", ["", SPARE])
def test_with_no_calibration_sleeps_are_on_time(scratch, words):
    late = Application(scratch).lateness_us("TARE_PRECISE=1", *words.split())["lone-sleep"]
    assert 0 <= late[0] and statistics.median(late) <= 10


@pytest.mark.parametrize("words", ["", SPARE])
def test_no_reading_steps_back_on_kinetis(scratch, words):
    application = with_precise_calls(Application(scratch, "ztimer_usec kinetis"))
    late = application.lateness_us(f"CFLAGS_OPT=-Os {LEADS}", *words.split())
    assert max(medians_us(late).values()) <= 25, "a step back would cost 50 or 400"


@pytest.mark.parametrize("modules, words", [("", ""), ("ztimer_ondemand", ""), ("kinetis", ""),
                                            ("", SPARE), ("kinetis", SPARE)])
def test_a_sleep_that_may_not_block_spins(scratch, modules, words):
    application = Application(scratch, f"ztimer_usec {modules}", source="contexts.c")
    late = medians_us(application.lateness_us(f"CFLAGS_OPT=-Os {LEADS}", *words.split()))
    assert late.pop("first") < 300, "it may have to start the clock"
    assert len(late) == 4 and max(late.values()) <= 40


@pytest.mark.parametrize("words, lead", [("", 900), ("", "TARE_LEAD_LEARN"),
                                         (SPARE, 900), (SPARE, "TARE_LEAD_LEARN")])
def test_a_periodic_callback_keeps_time_and_loses_no_byte(scratch, words, lead):
    job, outcome = run(scratch, "call_back_each_ms", 1000, words, serial=True,
                       flags=f"-DTARE_USEC_LEAD_SET={lead}")
    assert job.bytes_lost == 0 and outcome.result > 1000
    assert job.late(0) >= 0 and job.late(95) <= 10
    assert (outcome.ztimer_sets == 0) == (words == SPARE)


@pytest.mark.parametrize("modules, words, most", [("kinetis", "", 1), ("", "", 2), ("", SPARE, 2)])
def test_a_long_sleep_leaves_its_thread_asleep(scratch, modules, words, most):
    job, outcome = run(scratch, "sleep_two_seconds", 2000000, f"TARE_PRECISE=1 {words}", modules,
                       LEADS)
    assert 0 <= job.late(0) <= 20
    assert outcome.blocks <= most and outcome.ztimer_sets <= most


@pytest.mark.parametrize("modules", ["", "kinetis ztimer_ondemand"])
def test_an_absence_of_hours_is_counted(scratch, modules):
    _, outcome = run(scratch, "stay_away_ten_hours", 1000000, "", modules)
    assert outcome.result == 36000 - 1


@pytest.mark.parametrize("modules", ["", "kinetis"])
def test_an_idle_spare_timer_costs_next_to_nothing(scratch, modules):
    job, _ = run(scratch, "idle_two_seconds", 2000000, SPARE, modules)
    assert job.asleep >= 0.99


@pytest.mark.parametrize("words", ["", SPARE])
def test_only_a_spare_timer_keeps_a_board_from_deep_sleep(scratch, words):
    _, outcome = run(scratch, "sleep_two_seconds", 2000000, f"TARE_PRECISE=1 {words}", "pm_layered",
                     "-DCONFIG_ZTIMER_TIMER_BLOCK_PM_MODE=1")
    assert outcome.keeps_awake == (words == SPARE)


@pytest.mark.parametrize("words", ["", SPARE])
def test_a_counter_at_another_rate_is_refused(scratch, words):
    application = Application(scratch, "ztimer_usec periph_timer_query_freqs")
    application.make("TARE_PRECISE=1", *words.split())
    assert call(SIM, "--mcu", "atmega2560", application.image) == "tare: no counter at that rate"


@pytest.mark.parametrize("modules, words", [("ztimer_usec ztimer_ondemand", ""), ("xtimer", ""),
                                            ("ztimer_usec", SPARE)])
def test_an_application_without_precise_waits_carries_none(scratch, modules, words):
    application = Application(scratch, modules)
    assert application.make(*words.split()) == ""
    assert not re.search("precise|tare_(atmega|ztimer)", call("avr-nm", application.image))


def test_leads_alone_never_stop_a_build(mock):
    application = Application(mock.folder)
    gen = ("tare-gen", f"TARE={BIN}/tare --url {mock.url}", "TARE_GEN_FLAGS=--leads-only")
    assert application.make("TARE_PRECISE=1 ", "EXTERNAL_MODULE_DIRS=mine") == ""
    with_precise_calls(application)

    mock.profiles = []
    application.make(*gen)
    assert medians_us(application.lateness_us())["lone-set"] < SET_US, "unmeasured leads are learnt"

    mock.profiles = [profile(build={"id": "0badf00d", "facts": application.facts()},
                             precise={"lead": {"set": 400, "sleep": 520}, "cover": "p99"})]
    application.make(*gen)
    assert application.make("TARE_PRECISE=1") == ""
    said = application.make("CFLAGS_OPT=-O2")
    assert "leave waits late" in said and "early" not in said
    assert max(medians_us(application.lateness_us()).values()) <= 10


@pytest.mark.parametrize("modules, words, cause", [
    ("ztimer_usec", "TARE_PRECISE=yes", "0 or 1"),
    ("ztimer_msec", "TARE_PRECISE=1", "needs the modules ztimer_usec"),
    ("ztimer_msec", "all", "USEMODULE += ztimer_usec"),
    ("ztimer_usec", "TARE_PRECISE_TIMER=0", "the timer that ztimer uses"),
    ("ztimer_usec", "TARE_PRECISE_TIMER=2", "not one of the board's"),
    ("ztimer_usec kinetis", "TARE_PRECISE_TIMER=1", "set TARE_PRECISE_HZ"),
    ("ztimer_usec", "TARE_PROBE=1 TARE_PRECISE_TIMER=1 TARE_STOPWATCH=1", "the same timer")])
def test_a_wrong_build_says_why(scratch, modules, words, cause):
    application = with_precise_calls(Application(scratch, modules))
    assert cause in application.make(*words.split(), works=False)
