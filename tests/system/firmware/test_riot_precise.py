"""Precise waits on the stand-in for RIOT, by the simulator's pin."""
import statistics

import pytest

from avr_builds import call
from lab import BIN
from mock_lab import mock_fixture, profile  # noqa: F401
from riot_application import SET_US, Application

LEADS = "-DTARE_USEC_LEAD_SET=400 -DTARE_USEC_LEAD_SLEEP=520"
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


@pytest.mark.parametrize("modules", ["ztimer_usec ztimer_ondemand", "xtimer"])
def test_an_application_without_precise_waits_carries_none(scratch, modules):
    application = Application(scratch, modules)
    assert application.make() == ""
    assert "precise" not in call("avr-nm", application.image)


def test_leads_alone_never_stop_a_build(mock):
    application = Application(mock.folder)
    gen = ("tare-gen", f"TARE={BIN}/tare --url {mock.url}", "TARE_GEN_FLAGS=--leads-only")
    assert "no leads" in application.make("TARE_PRECISE=1 ", "EXTERNAL_MODULE_DIRS=mine")
    assert "no leads" in with_precise_calls(application).make()
    assert medians_us(application.lateness_us())["lone-set"] > SET_US

    mock.profiles = []
    application.make(*gen)
    assert "no leads" in application.make("TARE_PRECISE=1")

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
    ("ztimer_usec", "TARE_PROBE=1 TARE_PRECISE_TIMER=1 TARE_STOPWATCH=1", "the same timer")])
def test_a_wrong_build_says_why(scratch, modules, words, cause):
    application = with_precise_calls(Application(scratch, modules))
    assert cause in application.make(*words.split(), works=False)
