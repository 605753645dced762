"""True lateness of firmware that announces each request and holds PB0 high while it waits."""
import subprocess
import tempfile
from pathlib import Path


def pulse_widths_us(vcd: Path) -> list[float]:
    """The high pulses of PB0 in a dump of tare-sim's, which counts in steps of 10 ns."""
    widths = []
    now = rose = 0
    for line in vcd.read_text().splitlines():
        if line.startswith("#"):
            now = int(line[1:])
        elif line == "1!":
            rose = now
        elif line == "0!" and rose:
            widths.append((now - rose) / 100)
    return widths


def lateness_us(sim: Path, image: Path, mcu: str = "atmega2560",
                seconds: int = 60) -> dict[str, list[float]]:
    """Runs the image to its `done`, and gives the sorted lateness of each kind of request."""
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


def percentile(ordered: list[float], percent: int) -> float:
    return ordered[(len(ordered) - 1) * percent // 100]
