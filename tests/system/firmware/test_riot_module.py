"""The RIOT module and `gen --format riot`, on a stand-in for RIOT that has delays planted in it."""
import json
import re

import pytest

import rig
from avr_builds import call
from lab import BIN
from mock_lab import mock_fixture, profile  # noqa: F401
from riot_application import COLD_US, DRIVER_US, SET_US, TICK_US, WAKE_US, Application, calibrate

pytest_plugins = ["rig_fixtures"]


def test_an_application_goes_from_early_to_on_time(daemon, scratch):
    application = Application(scratch, "ztimer_usec shell")
    assert max(application.least_lateness_us().values()) < 0, "the board's own constants are early"

    application.attach_probe(daemon)
    found = calibrate(daemon)
    assert found["build"]["facts"] == application.facts()
    assert found["baked"] == {"set": 300, "sleep": 200, "clock_start": 0}
    assert found["adjust"]["set"] > SET_US
    runaway = {check["of"]: check["runaway"] for check in found["checks"]}
    assert runaway["baked"] and not runaway["adjust"]
    assert found["precise"]["tried"] and found["precise"]["verification"]["early"] == 0
    wake_ns = found["overhead_ns"]["user"] - found["overhead_ns"]["irq"]
    assert WAKE_US <= wake_ns / 1000 <= 2 * WAKE_US

    printed = application.bake(daemon.url)
    assert f"#define CONFIG_ZTIMER_USEC_ADJUST_SET     {found['adjust']['set']}\n" in printed
    least = application.least_lateness_us()
    assert min(least.values()) >= 0
    assert least["overlapping-set"] <= 7 * TICK_US
    precise = application.lateness_us("TARE_PRECISE=1")["lone-sleep"]
    assert 0 <= precise[0] and precise[-1] <= 3 * TICK_US

    application.bake(daemon.url, "--lone")
    least = application.least_lateness_us()
    assert 0 <= least["lone-set"] <= 3 * TICK_US and 0 <= least["lone-sleep"] <= 3 * TICK_US
    assert least["overlapping-set"] < 0


@pytest.mark.parametrize("words, cold_us, runs", [((), COLD_US, 2),
                                                  (("TARE_STOPWATCH=1",), COLD_US + DRIVER_US, 1)])
def test_a_cold_clock_is_measured_with_or_without_a_spare_timer(daemon, scratch, plug, words,
                                                                cold_us, runs):
    application = Application(scratch, "ztimer_usec ztimer_ondemand")
    application.make("TARE_PROBE=1", *words)
    board = plug(rig.probe(image=application.image.rename(scratch / "probe.elf")))
    daemon.tare("unit", "add", "unit", board.link, "--origin", "simulator")
    for _ in range(runs):  # One run's precise waits hold the clock, and must not warm the next's.
        found = calibrate(daemon)
        assert "cold" in found["verification"]["conditions"]
        added = re.search(r"stopped clock adds (\d+) µs.* runs away", str(found["warnings"]))
        assert cold_us - 2 * TICK_US <= int(added[1]) <= cold_us + 2 * TICK_US
        assert found["adjust"]["clock_start"] == 0

    application.bake(daemon.url)
    assert min(application.least_lateness_us().values()) >= 0


def test_tare_check_asks_the_lab(daemon, scratch):
    application = Application(scratch)
    check = ("tare-check", f"TARE={BIN}/tare --url {daemon.url}")
    assert "make tare-gen" in application.make(*check, works=False)
    application.make("tare-gen", check[1], "TARE_GEN_FLAGS=--uncalibrated")
    application.make(*check)
    application.attach_probe(daemon)
    calibrate(daemon)
    application.bake(daemon.url)
    application.make(*check)

    lock = scratch / "tare/mega/constants.lock"
    content = json.loads(lock.read_text())
    content["entries"][0]["adjust"]["set"] += 40
    lock.write_text(json.dumps(content))
    assert "is unsafe" in application.make(*check, works=False)
    application.make()


def test_the_marker_is_an_outside_reference(daemon, scratch):
    application = Application(scratch, "ztimer_usec shell stdio_cdc_acm")
    application.attach_probe(daemon, "TARE_MARKER=1,0", probe="alone",
                             sim_flags=f"--vcd {scratch}/pins.vcd")
    calibrate(daemon)
    daemon.tare("verify", "unit", "--capture", scratch / "pins.vcd")
    assert daemon.tare_json("profile", "mega")["verification"]["reference"] == "pin"


@pytest.mark.parametrize("modules, clock, corrected", [("xtimer", "xtimer", True),
                                                       ("ztimer_msec", "msec", False)])
def test_the_other_clocks_are_measured_but_not_baked(daemon, scratch, modules, clock, corrected):
    Application(scratch, modules).attach_probe(daemon)
    found = calibrate(daemon, clock)
    assert found["overhead_ns"]["irq"] > 1000 * SET_US
    assert (found["adjust"]["set"] > 0) == corrected
    refusal = daemon.tare("gen", "mega", "--format", "riot", "--allow", "simulator",
                          "-o", scratch / "out", status=4)
    assert "--format c" in refusal.stderr and not (scratch / "out").exists()


def test_facts_follow_the_application_and_not_the_probe_or_the_constants(scratch):
    application = Application(scratch)
    plain = application.facts()
    assert (plain["os"], plain["cpu_hz"]) == ("riot", "16000000")
    assert plain["info_os_version"] == "0000.01"
    assert application.facts("TARE_PROBE=1", "TARE_MARKER=1,0") == plain
    assert application.facts("CFLAGS_OPT=-Os -DCONFIG_ZTIMER_USEC_ADJUST_CLOCK_START=5") == plain
    assert application.facts("CFLAGS_OPT=-Os -DDEVELHELP") == {**plain, "opt": "-Os -DDEVELHELP"}
    assert application.facts("LINKFLAGS=-O2") == plain
    assert application.facts("LINKFLAGS=-O2", "LTOFLAGS=-flto")["opt"] == "-Os -flto link:-O2"


def test_a_rate_that_is_no_constant_is_no_fact_but_a_failed_compile_is_an_error(scratch):
    application = Application(scratch)
    assert "cpu_hz" not in application.facts("CFLAGS_OPT=-DCLOCK_CORECLOCK=standin_usec.adjust_set")
    said = application.make("tare-facts", "CFLAGS_OPT=-include absent.h", works=False)
    assert "absent.h" in said and "facts are unknown" in said


def test_a_console_with_a_small_ring_is_not_overrun(daemon, scratch):
    Application(scratch, "ztimer_usec stdio_usb_serial_jtag").attach_probe(daemon)
    calibrate(daemon)


def test_with_no_timer_driver_to_be_found_the_modules_count_however_many(scratch):
    lists = [Application(scratch, "ztimer_usec " + " ".join(f"gnrc_{n}" for n in range(count)))
             .facts("RIOTCPU=unknown")["modules"] for count in (200, 201)]
    assert lists[0] != lists[1]
    assert all(len(each) < 1024 and "ztimer_usec" in each for each in lists)


def test_constants_of_another_build_stop_the_build(mock):
    application = Application(mock.folder)
    mock.profiles = [profile(build={"id": "0badf00d", "facts": application.facts()})]
    application.bake(mock.url)
    assert "nothing checks" not in application.make()
    assert "opt: had -Os now has -O2" in application.make("CFLAGS_OPT=-O2", works=False)
    assert "another build's" in application.make("CFLAGS_OPT=-O2", "TARE_STALE=warn")
    application.make("CFLAGS_OPT=-O2", "TARE_PROBE=1")


def test_the_timers_code_stops_the_build_and_an_unrelated_module_does_not(daemon, scratch):
    application = Application(scratch)
    application.attach_probe(daemon)
    calibrate(daemon)
    application.bake(daemon.url)
    application.make("TARE_PRECISE=1", "CFLAGS_OPT=-Os -DUNRELATED")
    assert "timer_code: had" in application.make("CFLAGS_OPT=-Os -DENTRY_US=1", works=False)
    application = Application(scratch, "ztimer_usec fmt")
    application.make()
    application.bake(daemon.url)


def test_constants_from_before_timer_code_are_held_to_their_modules(mock):
    application = Application(mock.folder)
    facts = {key.removeprefix("info_"): value for key, value in application.facts().items()
             if key != "timer_code"}
    mock.profiles = [profile(build={"id": "0badf00d", "facts": facts})]
    assert "goes unseen" in application.bake(mock.url)
    application.make()
    application = Application(mock.folder, "ztimer_usec fmt")
    assert "modules: now has fmt" in application.make(works=False)
    application.make("tare-gen", f"TARE={BIN}/tare --url {mock.url}", works=False)


def test_the_folder_works_alone_whatever_the_facts_say(mock):
    facts = {"a": "*/ oops /* ??/", "b": "$(error x) \\"}
    mock.profiles = [profile(set_=0, sleep=0, build={"id": "0badf00d", "facts": facts})]
    mock.gen("--format", "riot", "-o", "baked")
    application = Application(mock.folder, include="baked/adjust.mk")
    assert application.least_lateness_us()["lone-set"] > SET_US, "a 0 must replace the board's 300"
    assert "nothing checks" in application.make()
    assert "nothing checks" not in application.make("TARE_STALE=unchecked")
    assert "for the board mega" in application.make("BOARD=other", works=False)
    assert "ztimer_auto_adjust would" in application.make(
        "USEMODULE=ztimer_usec ztimer_auto_adjust", works=False)


def test_lto_cannot_make_a_sleep_quicker_than_it_was_measured(mock):
    application = Application(mock.folder)
    application.make("CFLAGS_OPT=-Os -flto")
    assert "ztimer_sleep" not in call("avr-nm", application.image)
    mock.gen("--format", "riot", "-o", "tare/mega")
    application.make("CFLAGS_OPT=-Os -flto", "TARE_STALE=warn")
    assert "ztimer_sleep" in call("avr-nm", application.image)


@pytest.mark.parametrize("changes, cause", [({"set_": 65536}, "overflow"),
                                            ({"clock_hz": 32768}, "not ZTIMER_USEC")])
def test_constants_that_ztimer_cannot_take_are_refused(mock, changes, cause):
    mock.profiles = [profile(**changes)]
    assert cause in mock.gen("--format", "riot", "-o", "baked", status=4).stderr


@pytest.mark.parametrize("modules, word, cause", [
    ("ztimer_usec", "TARE_PROBE=yes", "0, 1 or alone"),
    ("ztimer_usec", "TARE_MARKER=5", "two arguments of GPIO_PIN"),
    ("shell", "TARE_PROBE=1", "nothing to measure")])
def test_a_wrong_build_of_the_probe_says_why(scratch, modules, word, cause):
    assert cause in Application(scratch, modules).make("TARE_PROBE=1", word, works=False)
