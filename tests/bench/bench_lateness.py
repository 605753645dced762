"""True lateness of the example by the simulator's pin, under each kind of constants."""
import tempfile
from pathlib import Path

from avr_builds import build_example, flash_and_ram_bytes, lateness_us, percentile
from lab import SIM, Daemon, sim_link


def show(flags, constants, image):
    late = lateness_us(SIM, image)
    print(f"{flags:11}{constants:11}" + "".join(
        f"{percentile(late[kind], rank):8.1f}" for kind in ("set", "sleep") for rank in (0, 99)))


def measure(daemon, folder, flags):
    def example(*options):
        return build_example(folder, "example", flags, daemon.url, *options)

    show(flags, "none", example("-DTARE_UNCALIBRATED=ON"))
    probe, vcd = build_example(folder, "probe", flags, daemon.url), folder / "pins.vcd"
    unit = folder.name
    daemon.tare("unit", "add", unit, f"{sim_link(probe)} --vcd {vcd}", "--origin", "simulator")
    quick = daemon.run(unit, quick=True)["results"][0]
    daemon.run(unit)
    show(flags, "own clock", example("-DTARE_UNCALIBRATED=OFF"))
    daemon.tare("verify", unit, "--capture", vcd)
    show(flags, "pin", example())

    flash, ram = flash_and_ram_bytes(probe)
    print(f"{'':11}--quick: {quick['board_time_ms']['derive']} ms to derive, "
          f"{quick['board_time_ms']['verify']} ms for {quick['verification']['samples']} samples; "
          f"the probe has {flash - flash_and_ram_bytes(example())[0]} B more flash than the "
          f"example, and {ram} B of RAM")


with tempfile.TemporaryDirectory(prefix="tare-") as scratch:
    lab = Daemon(Path(scratch) / "state").start()
    try:
        print("Lateness by the pin on an ATmega2560 (simulator), µs")
        print(f"{'flags':11}{'constants':11}{'set min':>8}{'p99':>8}{'sleep':>8}{'p99':>8}")
        for index, each in enumerate(("-Os", "-O2", "-O2 -flto")):
            measure(lab, Path(scratch) / f"build{index}", each)
    finally:
        lab.stop()
