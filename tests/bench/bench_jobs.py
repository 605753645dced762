"""Periodic and edge-triggered jobs in a sketch, beside the stock calls and a plain compare
interrupt. By the pins of a simulated board, with learnt leads and serial input at 115200 baud."""
import tempfile
from pathlib import Path

from sketches import job

STOCK = {"spare": False}
# A job's title, its settings, and the ways to do it. The first way is the peer.
JOBS = [
    ("100 µs after an edge", {"usec": 100},
     [("plain compare", "plainAfterEdge", STOCK), ("delayMicroseconds", "delayAfterEdge", STOCK),
      ("tare_precise_at", "afterEdge", {})]),
    ("callback at 1 kHz", {"usec": 1000, "events": 4000},
     [("plain compare", "plainEvery", STOCK), ("tare_precise_every", "every", {}),
      ("  from 8 timers", "every", {"timers": 8}), ("  from 64 timers", "every", {"timers": 64})]),
    ("callback at 8 kHz", {"usec": 125, "events": 16000},
     [("plain compare", "plainEvery", STOCK), ("tare_precise_every", "every", {})]),
    ("loop at 62.5 µs", {"usec": 125, "per": 2, "events": 8000},
     [("micros()", "microsLoop", STOCK), ("tare_precise_wait", "waitLoop", {}),
      ("  on Timer0", "waitLoop", STOCK), ("tare_precise_due", "dueLoop", {})]),
    ("loop at 44.1 kHz", {"usec": 1000000, "per": 44100, "events": 8000},
     [("micros()", "microsLoop", STOCK), ("tare_precise_wait", "waitLoop", {})]),
    ("loop at 50 µs", {"usec": 50, "events": 8000},
     [("micros()", "microsLoop", STOCK), ("tare_precise_next, Timer0", "nextLoop", STOCK)]),
    ("last of 9 pulses of 20 µs", {"usec": 20},
     [("delayMicroseconds", "delayTrain", STOCK), ("tare_precise_until", "train", {})])]
UNO_MOST_TIMERS = 8  # 64 timers and their schedules do not fit its RAM.


def run(folder, mcu, title, settings, ways):
    print(title)
    peer, early = None, 0
    for label, name, more in ways:
        if mcu == "atmega328p" and more.get("timers", 1) > UNO_MOST_TIMERS:
            continue
        done = job(folder, name, mcu=mcu, **settings, **more)
        if "pulses" in title:
            done.late_us = [train[-1:] for train in done.late_us]
        peer = peer or done
        count = sum(late < 0 for each in done.late_us for late in each)
        early += count if name not in ("delayTrain", "delayAfterEdge", "microsLoop") else 0
        dropped, turns = map(int, done.words)
        cpu = f"{turns / done.seconds / (int(peer.words[1]) / peer.seconds):10.2f}" if turns else ""
        print(f"  {label:26}{count:6}{done.late(50):8.1f}{done.late(99):7.1f}"
              f"{done.late(99) / abs(peer.late(99)):10.2f}{done.masked_us:8.0f}{done.bytes_lost:6}"
              f"{dropped:8}{cpu}", flush=True)
    return early


with tempfile.TemporaryDirectory(prefix="tare-") as scratch:
    early = 0
    for mcu in ("atmega2560", "atmega328p"):
        print(f"\n{mcu + ' (simulator), µs':28}{'early':>6}{'median':>8}{'p99':>7}{'p99/peer':>10}"
              f"{'masked':>8}{'lost':>6}{'dropped':>8}{'CPU left':>10}")
        early += sum(run(Path(scratch), mcu, *each) for each in JOBS)
        idle = job(Path(scratch), "idle", events=500, mcu=mcu)
        print(f"idle: interrupts are off for at most {idle.masked_us} µs")
raise SystemExit(early > 0)
