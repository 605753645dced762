"""The Arduino library on cores other than the classic AVR one, which test_arduino.py has."""
import json
import subprocess

import pytest

from avr_builds import call, lateness_us
from lab import PROGRAMS, ROOT, SIM
from rtos_builds import MPS2, assert_on_time, checks_of, median, waits_us
from sketches import LIBRARY, build as build_sketch, pulses

QEMU = MPS2.replace("shift=6", "shift=4")  # 62.5 million instructions a second.
STANDIN, RUNTIME = PROGRAMS / "arduino/standin", ROOT / "firmware/ports/runtime"
COMMON = ["-Os", "-Wall", "-Wextra", "-Werror", "-ffreestanding", "-ffunction-sections",
          f"-I{LIBRARY}/src"]
LIBRARY_SOURCES = sorted(LIBRARY.glob("src/tare/*.c"))


def build(scratch, arch, micros, *flags):
    """The sketch Contexts on the stand-in core."""
    gcc = ["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", *COMMON, f"-I{STANDIN}",
           f"-I{scratch}", f"-DARDUINO_ARCH_{arch}", f"-DMICROS={micros}",
           "-DF_CPU=62500000L", '-DUSB_PRODUCT="Stand-in M3"', *flags]
    image = scratch / "sketch.elf"
    subprocess.run([*gcc, "-c", *LIBRARY_SOURCES, RUNTIME / "runtime.c"], cwd=scratch, check=True)
    call(*gcc, "-fno-exceptions", "-fno-threadsafe-statics", "-Wl,--gc-sections",
         "-nostdlib", f"-L{RUNTIME}",
         f"-T{STANDIN}/memory.ld", "-o", image, *scratch.glob("*.o"), STANDIN / "core.cpp",
         "-xc++", PROGRAMS / "arduino/Contexts/Contexts.ino", "-lgcc")
    return image


def run(image):
    output = subprocess.run([*QEMU.split(), image], input="", text=True, capture_output=True,
                            timeout=60, check=True).stdout
    late, checks = waits_us(output, 25)[0], checks_of(output)
    assert not {kind: values[0] for kind, values in late.items() if values[0] < 0}, "early"
    assert len(late["period"]) == 60 and len(late["masked"]) == 10
    assert checks.items() >= {"still_masked": 1, "wrong_yields": 0, "minutes_away": 180}.items()
    assert checks["yields"] and abs(checks["millis"] - checks["true_millis"]) <= 1
    return late, checks


@pytest.mark.parametrize("arch, micros, tick_priority", [
    ("STM32", "SLIPPING", 2), ("SAMD", "EXACT", 0), ("RP2040", "SYSTEM", 2)])
def test_a_known_core_is_on_time_in_every_context(scratch, arch, micros, tick_priority):
    late, checks = run(build(scratch, arch, micros))
    assert_on_time(late["precise_sleep"])
    for kind in late.keys() - {"across_init"}:
        assert median(late[kind]) < 5, kind
    assert checks["tick_priority"] == tick_priority


@pytest.mark.parametrize("micros, step_us", [
    ("EXACT", 1), ("LAGGING", 64), ("COARSE", 1000), ("SLIPPING", 1000)])
def test_any_other_core_is_late_by_no_more_than_its_steps(scratch, micros, step_us):
    late, _ = run(build(scratch, "OTHER", micros))
    for kind in "precise_sleep", "period":
        assert median(late[kind]) < 2 * step_us + 6, kind


def calibrate(daemon, image, clock):
    daemon.tare("unit", "add", clock, f"exec:{MPS2} {image}", "--origin", "emulator")
    daemon.tare("calibrate", clock, "--quick", "--clock", clock)
    found = daemon.tare_json("profile", "stand_in_m3", clock)
    assert found["status"] == "verified"
    return found


def test_a_sketch_on_systick_gets_its_lead_and_a_pad_for_delay(daemon, scratch):
    probe = build(scratch, "STM32", "SLIPPING", "-DPROBE")
    found = calibrate(daemon, probe, "usec")
    assert found["build"]["facts"] == {
        "os": "arduino", "cpu_hz": "62500000", "compiler": "gcc", "opt": "-Os", "timer": "systick",
        "compiler_version": call("arm-none-eabi-gcc", "-dumpversion").strip()}
    assert calibrate(daemon, probe, "delay")["pad"]["sleep"] == 1

    daemon.tare("gen", "stand_in_m3", "--clock", "usec", "--clock", "delay", "--allow", "emulator",
                "-o", scratch / "tare_constants.h")
    late, _ = run(build(scratch, "STM32", "SLIPPING"))
    assert_on_time(late["precise_sleep"])
    assert len(late["padded"]) == 100


def test_the_probe_runs_on_micros(daemon, scratch):
    found = calibrate(daemon, build(scratch, "OTHER", "LAGGING", "-DPROBE"), "usec")
    assert found["build"]["facts"]["timer"] == "micros" and found["precise"]["tried"]


def test_an_avr_core_with_a_timer_of_its_own_waits_on_micros(scratch):
    image = build_sketch(pulses(scratch, samples=8), scratch / "build", "atmega328p",
                         flags="-UARDUINO_ARCH_AVR")
    assert "tare_timer0" not in call("avr-nm", image)
    late = lateness_us(SIM, image, "atmega328p")
    assert min(values[0] for values in late.values()) >= 0
    assert median(late["sleep1000"]) < 80 and late["masked0"][-1] < 200


@pytest.mark.parametrize("compiler", [
    "arm-none-eabi-gcc -mcpu=cortex-m0plus -DARDUINO_ARCH_MBED -DARDUINO_ARCH_RP2040",
    "riscv64-unknown-elf-gcc -march=rv32imac_zicsr -mabi=ilp32", "gcc"])
def test_it_compiles_with_no_more_than_the_common_calls(scratch, compiler):
    subprocess.run([*compiler.split(), *COMMON, f"-I{STANDIN}", "-c", *LIBRARY_SOURCES],
                   cwd=scratch, check=True)
    assert "U micros" in call("nm", scratch / "precise_timer0.o")


def test_both_manifests_offer_the_library_to_every_architecture():
    properties = dict(line.split("=", 1)
                      for line in (LIBRARY / "library.properties").read_text().splitlines())
    manifest = json.loads((LIBRARY / "library.json").read_text())
    assert properties["architectures"] == manifest["platforms"] == "*"
    assert (manifest["name"], manifest["version"]) == (properties["name"], properties["version"])
