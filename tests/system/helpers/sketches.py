"""Builds sketches with Debian's arduino-builder, against the library that users get."""
import shutil
import subprocess

from lab import FIRMWARE, PROGRAMS

LIBRARY = FIRMWARE.parent / "arduino/Tare"
BOARDS = {"atmega2560": "mega:cpu=atmega2560", "atmega328p": "uno", "atmega32u4": "leonardo"}
LENGTHS_US = 10, 20, 50, 200, 1000, 5000, 10000  # As in Pulses.ino.


def build(sketch, folder, mcu, libraries=LIBRARY.parent, works=True):
    """Gives the image, or the errors of a build that must fail."""
    folder.mkdir(exist_ok=True)
    done = subprocess.run(
        ["arduino-builder", "-compile", "-hardware", "/usr/share/arduino/hardware",
         "-hardware", "/usr/share/arduino-builder", "-tools", "/usr/bin", "-libraries", libraries,
         "-fqbn", f"arduino:avr:{BOARDS[mcu]}", "-warnings", "all", "-build-path", folder,
         "-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=9",  # Debian's core needs it.
         sketch], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (done.returncode == 0) == works, done.stdout
    if not works:
        return done.stdout
    assert not [line for line in done.stdout.splitlines()
                if "warning:" in line and "/usr/share/arduino" not in line], done.stdout
    return folder / f"{sketch.name}.elf"


def pulses(folder, samples=48, **macros):
    """A copy of the Pulses sketch, with these options."""
    sketch = shutil.copytree(PROGRAMS / "arduino/Pulses", folder / "Pulses",
                             dirs_exist_ok=True)
    (sketch / "options.h").write_text("".join(
        f"#define {name} {value}\n" for name, value in {"SAMPLES": samples, **macros}.items()))
    return sketch / "Pulses.ino"
