"""The Arduino library, in real sketches on the real core. Lateness is judged by the pin."""
import re
import zipfile

import pytest

from avr_builds import BOOTLOADERS, call, lateness_us, percentile
from lab import SIM, sim_link
from sketches import LENGTHS_US, LIBRARY, build, pulses, with_options


def assert_never_early(late):
    assert not {kind: values[0] for kind, values in late.items() if values[0] < 0}


def median(late, kind, lengths):
    return percentile(sorted(value for each in lengths for value in late[f"{kind}{each}"]), 50)


def vectors(image):
    return set(map(int, re.findall(r" T __vector_(\d+)", call("avr-nm", image))))


@pytest.mark.parametrize("mcu, own_vectors", [("atmega2560", {13, 17, 23, 25, 26}),
                                              ("atmega328p", {7, 11, 16, 18, 19})])
def test_a_busy_sketch_sleeps_on_time_and_gives_up_no_vector(scratch, mcu, own_vectors):
    image = build(pulses(scratch), scratch / "build", mcu)
    assert vectors(image) == own_vectors, "those of tone(), Timer1, millis() and Serial"
    late = lateness_us(SIM, image, mcu)
    assert_never_early(late)
    for length in LENGTHS_US:
        assert percentile(late[f"sleep{length}"], 50) <= 7
    assert late["masked0"][-1] <= 12, "with interrupts off for longer than a wrap of Timer0"
    assert late["schedule0"][0] <= 30


@pytest.mark.parametrize("example, mcu", [
    ("PreciseWaits", "atmega32u4"), ("Probe", "atmega328p"), ("SpareTimer", "atmega2560")])
def test_the_zip_has_examples_that_build(scratch, example, mcu):
    zipfile.ZipFile(LIBRARY.with_suffix(".zip")).extractall(scratch / "libraries")
    sketch = scratch / f"libraries/Tare/examples/{example}/{example}.ino"
    assert build(sketch, scratch / "build", mcu, scratch / "libraries").exists()


@pytest.mark.parametrize("mcu, timer, headers, call, error", [
    ("atmega328p", 0, "Tare", "tare_precise_set(&timer, 1, NULL, NULL)", "need a 16-bit timer"),
    ("atmega328p", 0, "Tare", "tare_precise_every(&timer, 0, NULL, NULL)", "need a 16-bit timer"),
    ("atmega328p", 4, "Tare", "", "must be a 16-bit timer of this chip"),
    ("atmega328p", 1, "Tare Servo", "", "Servo takes the timer"),
    ("atmega2560", 5, "Servo Tare", "", "Servo takes the timer"),
    ("atmega32u4", 3, "Tare", "tone(4, 440)", "tone() takes Timer3")])
def test_a_timer_that_is_not_to_be_had_is_named(scratch, mcu, timer, headers, call, error):
    libraries = scratch / "libraries"
    (libraries / "Servo").mkdir(parents=True)
    (libraries / "Servo/Servo.h").write_text("#define Servo_h\ntypedef char ServoPin_t;\n")
    (libraries / "Tare").symlink_to(LIBRARY)
    sketch = scratch / "Wrong/Wrong.ino"
    sketch.parent.mkdir()
    includes = "".join(f"#include <{name}.h>\n" for name in headers.split())
    sketch.write_text(f"#define TARE_PRECISE_TIMER {timer}\n{includes}"
                      f"tare_precise_timer timer;\nvoid setup() {{ {call}; }}\nvoid loop() {{}}\n")
    assert error in build(sketch, scratch / "build", mcu, libraries, works=False)


def beside_others(scratch, case, timer, in_constructor=0):
    sketch = with_options("Neighbours", scratch, CASE=case, TARE_PRECISE_TIMER=timer,
                          IN_CONSTRUCTOR=in_constructor)
    return lateness_us(SIM, build(sketch, scratch / "build", "atmega2560"))


@pytest.mark.parametrize("case, timer, in_constructor", [
    ("slowYield", 0, 0), ("slowYield", 4, 0), ("longWork", 0, 0), ("longWork", 4, 0),
    ("afterConstructor", 0, 1), ("afterConstructor", 4, 1), ("retuned", 4, 0)])
def test_waits_are_on_time_whatever_came_before(scratch, case, timer, in_constructor):
    for kind, late in beside_others(scratch, case, timer, in_constructor).items():
        assert late[0] >= 0 and percentile(late, 50) <= 12 and late[-1] <= 80, kind


def test_code_that_sets_the_timer_back_makes_waits_late(scratch):
    for late in beside_others(scratch, "setBack", 4).values():
        assert late[0] >= 0 and late[-1] <= 40000


def test_waits_with_interrupts_off_take_no_time_from_micros(scratch):
    assert abs(beside_others(scratch, "keepMicros", 0)["micros"][0]) <= 20


@pytest.mark.parametrize("mcu, timer, marker_pin", [("atmega2560", 0, 53), ("atmega328p", 1, 8)])
def test_a_sketch_is_calibrated_and_baked(daemon, scratch, mcu, timer, marker_pin):
    sketch = pulses(scratch, TARE_PRECISE_TIMER=timer, PROBE=marker_pin)
    probe = build(sketch, scratch / "build", mcu)
    daemon.tare("unit", "add", "unit", f"{sim_link(probe, mcu)} --bootloader {BOOTLOADERS[mcu]}",
                "--origin", "simulator")
    daemon.tare("calibrate", "unit", "--quick", "--clock", "usec")
    found = daemon.tare_json("profile", mcu, "usec")
    assert found["status"] == "verified" and not any(found["adjust"].values())
    assert found["build"]["facts"] == {
        "os": "arduino", "mcu": mcu, "cpu_hz": "16000000", "compiler": "gcc", "opt": "-Os",
        "compiler_version": call("avr-gcc", "-dumpversion").strip(), "timer": str(timer)}

    sketch = pulses(scratch, samples=16, TARE_PRECISE_TIMER=timer)
    daemon.tare("gen", mcu, "--format", "c", "--leads-only", "--fact", "os=arduino", "--fact",
                f"timer={timer}", "--allow", "simulator", "-o", sketch.parent / "tare_constants.h")
    assert 0 < found["precise"]["lead"]["sleep"] < 100, "less than the sketch's own guess"
    late = lateness_us(SIM, build(sketch, scratch / "build", mcu), mcu)
    assert_never_early(late)
    assert median(late, "sleep", LENGTHS_US) <= (2.5 if timer else 6)
    assert not timer or median(late, "set", LENGTHS_US[3:]) <= 2.5
