"""True lateness of firmware on the simulator, by its pins."""
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

PB0, PB1 = "!", '"'


def edges(vcd: Path) -> Iterator[tuple[Fraction, str, bool]]:
    """The time in µs, the pin and its level, from a dump of tare-sim's. Pins start low."""
    now = 0
    for line in vcd.read_text().splitlines():
        if line.startswith("#"):
            now = int(line[1:])
        elif now and line[:1] in ("0", "1"):
            yield Fraction(now, 100), line[1:], line[0] == "1"


def pulse_widths_us(vcd: Path) -> list[float]:
    """The high pulses of PB0."""
    times = [time for time, pin, _ in edges(vcd) if pin == PB0]
    return [float(fell - rose) for rose, fell in zip(times[::2], times[1::2])]


def lateness_us(sim: Path, image: Path, mcu: str = "atmega2560",
                seconds: int = 60) -> dict[str, list[float]]:
    """For firmware that announces each request, holds PB0 high while it waits, and ends with
    `done`. Gives the sorted lateness of each kind of request."""
    with tempfile.TemporaryDirectory() as folder:
        vcd = Path(folder) / "pins.vcd"
        *lines, last = subprocess.run(
            [str(sim), "--mcu", mcu, str(image), "--vcd", str(vcd), "--seconds", str(seconds)],
            check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            text=True).stdout.splitlines()
        widths = pulse_widths_us(vcd)
    if last != "done":
        raise RuntimeError(f"{image} did not finish within {seconds} simulated seconds")

    late: dict[str, list[float]] = {}
    for line, width in zip(lines, widths, strict=True):
        kind, request = line.split()
        late.setdefault(kind, []).append(width - int(request))
    return {kind: sorted(values) for kind, values in late.items()}


@dataclass
class Job:
    late_us: list[list[float]]  # For each start, of each of its events in turn.
    words: list[str]  # What the firmware printed after `done`.
    seconds: float  # From the first start to the last event.
    masked_us: float
    bytes_lost: int
    asleep: float

    def late(self, percent: int) -> float:
        return percentile(sorted(value for each in self.late_us for value in each), percent)


def run_job(sim: Path, image: Path, period_us: Fraction, mcu: str = "atmega2560",
            serial: bool = True) -> Job:
    """For firmware that raises PB1 at a start, and toggles PB0 at each period after it. With
    `serial`, bytes arrive back to back all the while."""
    source = Path("/dev/zero" if serial else "/dev/null")
    with tempfile.TemporaryDirectory() as folder, source.open() as line:
        vcd = Path(folder) / "pins.vcd"
        done = subprocess.run(
            [str(sim), "--mcu", mcu, str(image), "--vcd", str(vcd), "--seconds", "60", "--stats"],
            check=True, stdin=line, capture_output=True, text=True)
        changes = list(edges(vcd))
    if not done.stdout.startswith("done"):
        raise RuntimeError(f"{image} did not finish")

    late: list[list[float]] = []
    for time, pin, level in changes:
        if pin == PB1 and level:
            due = time
            late.append([])
        elif pin == PB0:
            due += period_us
            late[-1].append(float(time - due))
    masked_us, lost, _, asleep = map(float, re.findall(r"[\d.]+", done.stderr))
    seconds = float(changes[-1][0] - changes[0][0]) / 1e6 if changes else 0
    return Job(late, done.stdout.split()[1:], seconds, masked_us, int(lost), asleep / 100)


def percentile(ordered: list[float], percent: int) -> float:
    return ordered[(len(ordered) - 1) * percent // 100]
