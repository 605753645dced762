"""Imports: the readers' speed beside `wc -w`, their growth with size, and the API meanwhile."""
import json
import os
import random
import statistics
import subprocess
import tempfile
import threading
import time
import zipfile
from pathlib import Path

from lab import BIN, BUILD, Daemon

READER = BUILD / "tests" / "import_file"
USUAL_BYTES = 20_000_000  # A minute and a half of cyclictest -v on eight cores.
BLOCK_ROWS = 20_000
LATE = random.Random(1).choices(range(3, 400), k=BLOCK_ROWS)


def verbose(first):
    return "".join(f"{i % 8:8}:{(first + i) // 8:8}:{late:8}\n" for i, late in enumerate(LATE))


def redraws(first):
    return "".join(f"T: 0 ( 4242) P:90 I:1000 C:{first + i + 1:7} Min:      3 Act:{late:5} "
                   f"Avg:    9 Max:     400\n\x1b[1A" for i, late in enumerate(LATE))


def pyterm(_):
    return "".join(f"2024-05-06 07:08:09,101 # Slept for {10000 + late} us (expected: 10000 us) "
                   f"Offset: {late} us\n" for late in LATE)


def table(first):
    return "requested_us,actual_us\n" * (not first) + \
        "".join(f"{10000 + i},{10000 + i + late}.25\n" for i, late in enumerate(LATE))


def saleae(first):
    return "Time [s],Channel 0,Channel 1\n" * (not first) + \
        "".join(f"{(first + i) / 1000 + late / 1e7:.9f},{i % 2},0\n" for i, late in enumerate(LATE))


def vcd(first):
    return "$timescale 1 ns $end $var wire 1 ! pin $end $enddefinitions $end\n" * (not first) + \
        "".join(f"#{(first + i) * 1000000 + late} {i % 2}!\n" for i, late in enumerate(LATE))


def write_text(path, block, size):
    with open(path, "w") as file:
        first = 0
        while file.tell() < size:
            file.write(block(first))
            first += BLOCK_ROWS
    return path


def write_capture(path, samples):
    chunk = (b"\0" * 3000 + b"\1" * 1000) * 1000
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("version", "2")
        archive.writestr("metadata", "[device 1]\ncapturefile=logic-1\nsamplerate=1 MHz\n"
                                     "unitsize=1\nprobe1=pin\n")
        for number in range(samples // len(chunk)):
            archive.writestr(f"logic-1-{number + 1}", chunk)
    return path


def write_json(path):
    bins = {str(late): 1 for late in range(1_250_000)}
    path.write_text(json.dumps({"resolution_in_ns": 1, "thread": {"0": {
        "histogram": bins, "cycles": len(bins), "min": 0, "max": len(bins) - 1}}}))
    return path


def measure(*command):
    """Seconds of processor time."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env={"LC_ALL": "C"})
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime


def speeds(folder):
    print(f"{'text':18}{'MB/s':>8}{'wc -w MB/s':>12}{'ratio':>7}")
    for name, block in [("cyclictest -v", verbose), ("redrawn summary", redraws),
                        ("pyterm usleep", pyterm), ("table", table), ("Saleae CSV", saleae),
                        ("VCD", vcd)]:
        path = write_text(folder / "text", block, 2 * USUAL_BYTES)
        size_mb = path.stat().st_size / 1e6
        turns = [(measure(READER, path, "1000000"), measure("/usr/bin/wc", "-w", path))
                 for _ in range(15)]
        ours, peer = map(min, zip(*turns))
        print(f"{name:18}{size_mb / ours:8.0f}{size_mb / peer:12.0f}{peer / ours:7.2f}")


def peak_mb(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def store(folder, name, path, *flags):
    """Stores the file in a new daemon, and asks that for its status all the while."""
    daemon = Daemon(Path(tempfile.mkdtemp(dir=folder)) / "state").start()
    waits_ms, done = [], threading.Event()

    def ask():
        while not done.wait(0.005):
            asked = time.monotonic()
            daemon.get("/v1/boards")
            waits_ms.append((time.monotonic() - asked) * 1000)
    asker = threading.Thread(target=ask)
    asker.start()
    try:
        start = time.monotonic()
        output = subprocess.run([BIN / "tare", "--url", daemon.url, "--json", "import", "--board",
                                 "b", *flags, path], check=True, capture_output=True).stdout
        seconds, peak = time.monotonic() - start, peak_mb(daemon)
    finally:
        done.set()
        asker.join()
        daemon.stop()
    count = sum(series["count"] for series in json.loads(output)["series"])
    print(f"{name:28}{count:>10}{seconds:9.2f}{peak:9.1f}"
          f"{statistics.median(waits_ms):9.1f}{max(waits_ms):9.1f}")
    return seconds, peak


def growth(what, usual, tenfold):
    print(f"{what}, ten times the size: {tenfold[0] / usual[0]:.1f} times the time, "
          f"{tenfold[1] / usual[1]:.2f} times the memory")


def main():
    with tempfile.TemporaryDirectory(prefix="tare-") as name:
        folder = Path(name)
        speeds(folder)
        print(f"\n{'stored by tare import':28}{'samples':>10}{'seconds':>9}{'peak MB':>9}"
              f"{'API ms':>9}{'worst':>9}")
        texts = [store(folder, f"cyclictest -v, {size // 1000000} MB",
                       write_text(folder / "text", verbose, size))
                 for size in (USUAL_BYTES, 10 * USUAL_BYTES)]
        captures = [store(folder, f"sigrok, 10^{power} samples",
                          write_capture(folder / "a.sr", 10**power), "--request", "990us")
                    for power in (8, 9)]
        store(folder, "cyclictest JSON, 16 MB", write_json(folder / "text"))
        growth("text", *texts)
        growth("capture", *captures)


main()
