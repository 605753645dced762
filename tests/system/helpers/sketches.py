"""Builds sketches with Debian's arduino-builder, against the library that users get."""
import shutil
import subprocess
from fractions import Fraction

from avr_builds import run_job
from lab import FIRMWARE, PROGRAMS, SIM

LIBRARY = FIRMWARE.parent / "arduino/Tare"
BOARDS = {"atmega2560": "mega:cpu=atmega2560", "atmega328p": "uno", "atmega32u4": "leonardo"}
SPARE_TIMER = {"atmega2560": 4, "atmega328p": 1}
LENGTHS_US = 10, 20, 50, 200, 1000, 5000, 10000  # As in Pulses.ino.


def build(sketch, folder, mcu, libraries=LIBRARY.parent, works=True, flags=""):
    """Gives the image, or the errors of a build that must fail."""
    folder.mkdir(exist_ok=True)
    done = subprocess.run(
        ["arduino-builder", "-compile", "-hardware", "/usr/share/arduino/hardware",
         "-hardware", "/usr/share/arduino-builder", "-tools", "/usr/bin", "-libraries", libraries,
         "-fqbn", f"arduino:avr:{BOARDS[mcu]}", "-warnings", "all", "-build-path", folder,
         "-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=9",  # Debian's core needs it.
         *(["-prefs", f"build.extra_flags={flags}"] if flags else []),
         sketch], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (done.returncode == 0) == works, done.stdout
    if not works:
        return done.stdout
    assert not [line for line in done.stdout.splitlines()
                if "warning:" in line and "/usr/share/arduino" not in line], done.stdout
    return folder / f"{sketch.name}.elf"


def with_options(name, folder, **macros):
    """A copy of a sketch of the tests', with an options.h."""
    sketch = shutil.copytree(PROGRAMS / "arduino" / name, folder / name, dirs_exist_ok=True)
    (sketch / "options.h").write_text("".join(f"#define {x} {y}\n" for x, y in macros.items()))
    return sketch / f"{name}.ino"


def pulses(folder, samples=48, **macros):
    return with_options("Pulses", folder, SAMPLES=samples, **macros)


def job(folder, name, usec=1000, per=1, events=1800, timers=1, spare=True, mcu="atmega2560"):
    """Runs a job of the Jobs sketch, with serial input, and times it by the pins."""
    sketch = with_options("Jobs", folder, JOB=name, USEC=f"{usec}UL", PER=per, EVENTS=events,
                          TIMERS=timers, TARE_PRECISE_TIMER=SPARE_TIMER[mcu] if spare else 0)
    return run_job(SIM, build(sketch, folder / f"build-{mcu}", mcu), Fraction(usec, per), mcu)
