"""`./run demo`: calibrates a simulated board, bakes its constants in, and checks them by a pin."""
import argparse
import contextlib
import json
import os
import re
import secrets
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from arduino import BOOTLOADERS
from pin import lateness_us, percentile, run_job

EXAMPLE = Path(__file__).resolve().parent
ROOT = EXAMPLE.parents[1]
BUILD = ROOT / "build"
SIM = BUILD / "bin/tare-sim"
DEMO = BUILD / "demo"


def step(text: str) -> None:
    print(f"\n== {text}", flush=True)


def tare(*words: str) -> None:
    print("$ tare", shlex.join(words), flush=True)
    subprocess.run([str(BUILD / "bin/tare"), *words], check=True)


def quietly(*command: object) -> None:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def build(folder: Path, target: str, *options: str) -> Path:
    quietly("cmake", "-S", EXAMPLE, "-B", folder, "-G", "Ninja", f"-DTare_DIR={BUILD}",
            f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/firmware/ports/avr/toolchain.cmake",
            f"-DTARE_URL={os.environ['TARE_URL']}", "-DCMAKE_BUILD_TYPE=MinSizeRel", *options)
    quietly("cmake", "--build", folder, "--target", target)
    return folder / f"{target}.elf"


@contextlib.contextmanager
def running(ready: Path, *command: object) -> Iterator[None]:
    """Keeps a program running, from when it has made the file `ready`."""
    log = ready.with_suffix(".log")
    with log.open("w") as output:
        process = subprocess.Popen([str(word) for word in command], stdin=subprocess.DEVNULL,
                                   stdout=output, stderr=output, start_new_session=True)
    try:
        while not ready.exists():
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.02)
        yield
    finally:
        process.terminate()
        process.wait()


def add_board(stack: contextlib.ExitStack, state: Path, unit: str, mcu: str, image: Path) -> None:
    pty = state / unit
    stack.enter_context(running(pty, SIM, "--mcu", mcu, image, "--pty", pty,
                                "--bootloader", BOOTLOADERS[mcu]))
    tare("unit", "add", unit, f"serial:{pty}", "--origin", "simulator")


def spin_us() -> dict[str, float]:
    """What a precise wait spends spinning, as the calibration measured it."""
    done = subprocess.run([BUILD / "bin/tare", "--json", "profile", "atmega2560"], check=True,
                          stdout=subprocess.PIPE)
    spin_ns = json.loads(done.stdout)["precise"]["spin_ns"]
    return {kind: summary["p50"] / 1000 for kind, summary in spin_ns.items()}


def print_table(images: dict[str, Path]) -> bool:
    """Returns whether every timer kept the promise."""
    late = {name: lateness_us(SIM, image) for name, image in images.items()}
    spins = spin_us()
    print(f"{'':20}{'requests':>9}{'early':>7}{'least':>8}{'median':>8}{'p99':>8}{'most':>8}"
          f"{'spinning':>10}")
    for kind in ("set", "sleep"):
        for name in images:
            values = late[name][kind]
            figures = "".join(f"{percentile(values, rank):8.1f}" for rank in (0, 50, 99, 100))
            print(f"{kind:7}{name:13}{len(values):9}{sum(x < 0 for x in values):7}{figures}"
                  f"{spins[kind] if name == 'precise' else 0:10.0f}")
    return all(values[0] >= 0 for kinds in late.values() for values in kinds.values())


def print_periodic_table(images: dict[str, Path]) -> bool:
    """Returns whether no period was early."""
    jobs = {name: run_job(SIM, image, Fraction(1000), serial=False)
            for name, image in images.items()}
    print(f"\n{'':20}{'periods':>9}{'early':>7}{'least':>8}{'median':>8}{'p99':>8}{'most':>8}"
          f"{'CPU':>10}{'interrupts off':>16}")
    for name, job in jobs.items():
        values, = job.late_us
        figures = "".join(f"{job.late(rank):8.1f}" for rank in (0, 50, 99, 100))
        print(f"{'1 kHz':7}{name:13}{len(values):9}{sum(x < 0 for x in values):7}{figures}"
              f"{100 * (1 - job.asleep):8.1f} %{job.masked_us:16.0f}")
    return all(job.late(0) >= 0 for job in jobs.values())


def serve(stack: contextlib.ExitStack, state: Path, address: str, token: str) -> None:
    step("More boards: the same chip built another way, another chip, and this machine")
    fast = build(DEMO / "lto", "probe", "-DCMAKE_C_FLAGS_MINSIZEREL=-O2 -flto")
    add_board(stack, state, "mega-lto", "atmega2560", fast)
    add_board(stack, state, "uno", "atmega328p", BUILD / "firmware/atmega328p/probe.elf")
    tare("unit", "add", "host", f"exec:{shlex.quote(str(BUILD / 'firmware/posix/probe.elf'))}",
         "--origin", "host")
    tare("calibrate", "mega-lto", "uno")
    tare("calibrate", "host", "--no-wait")
    print(f"\nThe lab is at http://{address}/ until Ctrl-C.\n"
          f"To start runs from the page, give it the token {token}\n"
          f"From a shell: export TARE_URL={os.environ['TARE_URL']}; build/bin/tare status",
          flush=True)
    signal.pause()


def free_address() -> str:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{listener.getsockname()[1]}"


def demo(stack: contextlib.ExitStack, keep_serving: bool) -> None:
    state = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tare-demo-")))
    os.environ["TARE_URL"] = f"unix:{state}/tared.sock"
    address, token, flags = free_address(), secrets.token_hex(16), []
    if keep_serving:
        (state / "token").touch(0o600)
        (state / "token").write_text(token)
        flags = ["--listen", address, "--token-file", str(state / "token")]

    step("A daemon, and a simulated Arduino Mega with its bootloader and the probe")
    probe = build(DEMO, "probe")
    stack.enter_context(
        running(state / "tared.sock", BUILD / "bin/tared", "--state", state, *flags))
    add_board(stack, state, "mega", "atmega2560", probe)

    step("Calibrate")
    tare("calibrate", "mega")

    step("Build firmware/example with no constants, with the adjust, and with precise waits")
    images = {"no constants": build(DEMO / "before", "example", "-DTARE_UNCALIBRATED=ON"),
              "adjust": build(DEMO, "example"), "precise": build(DEMO, "precise")}
    for header in DEMO.glob("tare/example/**/tare_constants.h"):
        print(*re.findall(r"#define TARE_USEC_\w+ \d+", header.read_text()), sep="\n")
    print("The images are", " and ".join(str(images[name].relative_to(ROOT))
                                         for name in ("adjust", "precise")))
    periodic = {"service": build(DEMO, "periodic"), "precise": build(DEMO, "precise_periodic")}

    step("True lateness by the pin, in µs (simulator)")
    if not (print_table(images) and print_periodic_table(periodic)):
        sys.exit("A timer was early.")
    print("\nTake precise waits to be on time, and the adjust where no time can go on spinning.",
          flush=True)
    if keep_serving:
        serve(stack, state, address, token)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run demo", description=__doc__)
    parser.add_argument("--serve", action="store_true", help="keep the lab up, with a dashboard")
    keep_serving = parser.parse_args().serve
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda caught, _: sys.exit(0 if keep_serving else 128 + caught))
    try:
        with contextlib.ExitStack() as stack:
            demo(stack, keep_serving)
    except subprocess.CalledProcessError as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
