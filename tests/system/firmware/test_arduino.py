"""The Arduino library, in real sketches on the real core. Lateness is judged by the pin."""
import re
import zipfile

import pytest

from avr_builds import BOOTLOADERS, call, lateness_us, percentile
from lab import SIM, sim_link
from sketches import LENGTHS_US, LIBRARY, build, pulses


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
        assert percentile(late[f"sleep{length}"], 50) <= 8
    assert late["masked0"][-1] <= 12, "with interrupts off for longer than a wrap of Timer0"
    assert late["schedule0"][0] <= 30


@pytest.mark.parametrize("example, mcu", [
    ("PreciseWaits", "atmega32u4"), ("Probe", "atmega328p"), ("SpareTimer", "atmega2560")])
def test_the_zip_has_examples_that_build(scratch, example, mcu):
    zipfile.ZipFile(LIBRARY.with_suffix(".zip")).extractall(scratch / "libraries")
    sketch = scratch / f"libraries/Tare/examples/{example}/{example}.ino"
    assert build(sketch, scratch / "build", mcu, scratch / "libraries").exists()


@pytest.mark.parametrize("first_line, error", [
    ("", "callbacks need a 16-bit timer"),
    ("#define TARE_PRECISE_TIMER 4", "must be a 16-bit timer of this chip")])
def test_a_timer_that_is_not_there_is_named(scratch, first_line, error):
    sketch = scratch / "Wrong/Wrong.ino"
    sketch.parent.mkdir()
    sketch.write_text(f"{first_line}\n#include <Tare.h>\ntare_precise_timer timer;\n"
                      "void setup() { tare_precise_set(&timer, 100, NULL, NULL); }\n"
                      "void loop() {}\n")
    assert error in build(sketch, scratch / "build", "atmega328p", works=False)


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
    assert median(late, "sleep", LENGTHS_US) <= (3 if timer else 8)
    assert not timer or median(late, "set", LENGTHS_US[3:]) <= 3
