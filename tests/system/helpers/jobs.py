"""Runs the jobs of the Jobs sketch on the simulator, with serial input, and times them by the pins."""
import shutil
from fractions import Fraction

from avr_builds import run_job
from lab import PROGRAMS, SIM
from sketches import build

SPARE_TIMER = {"atmega2560": 4, "atmega328p": 1}


def job(folder, name, usec=1000, per=1, events=1800, timers=1, spare=True, mcu="atmega2560",
        serial=True):
    sketch = shutil.copytree(PROGRAMS / "arduino/Jobs", folder / "Jobs", dirs_exist_ok=True)
    options = {"JOB": name, "USEC": f"{usec}UL", "PER": per, "EVENTS": events, "TIMERS": timers,
               "TARE_PRECISE_TIMER": SPARE_TIMER[mcu] if spare else 0}
    (sketch / "options.h").write_text("".join(f"#define {x} {y}\n" for x, y in options.items()))
    image = build(sketch / "Jobs.ino", folder / f"build-{mcu}", mcu)
    return run_job(SIM, image, Fraction(usec, per), mcu, serial)
