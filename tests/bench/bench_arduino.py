"""Precise waits beside the Arduino core's own delays, by the pin of a simulated Mega."""
import tempfile
from pathlib import Path

from avr_builds import lateness_us, percentile
from lab import SIM
from sketches import LENGTHS_US, build, pulses


def row(name, late, kind):
    cells = [late.get(f"{kind}{length}") for length in LENGTHS_US]
    medians = " ".join(f"{percentile(each, 50):7.1f}" if each else " " * 7 for each in cells)
    every = [value for each in cells for value in each or ()]
    print(f"{name:28} {medians}   {sum(value < 0 for value in every)} of {len(every)}")


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    for title, options in (("quiet sketch", {"QUIET": 1}), ("busy sketch", {})):
        print(f"{title + ', median us late':28}", *(f"{each:7}" for each in LENGTHS_US), "  early")
        for timer, kinds in ((0, ["delayMicroseconds", "delay", "sleep"]), (4, ["sleep", "set"])):
            sketch = pulses(folder, samples=100, STOCK=1, TARE_PRECISE_TIMER=timer, **options)
            late = lateness_us(SIM, build(sketch, folder / "build", "atmega2560"))
            for kind in kinds:
                row(kind if "delay" in kind else f"precise {kind}, Timer{timer}", late, kind)
