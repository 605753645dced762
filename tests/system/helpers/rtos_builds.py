"""Applications on a real-time system's stand-in, in QEMU. Its time is counted in instructions, so
load cannot disturb what is asserted of them."""
import os
import re
import shutil
import subprocess
from collections import defaultdict

from lab import BIN, BUILD, PROGRAMS, ROOT

FLAGS = "-display none -monitor none -serial stdio -nic none -no-reboot -icount shift=6,sleep=off"
MPS2 = f"qemu-system-arm -M mps2-an385 {FLAGS} -kernel"
PICO = MPS2.replace("shift=6", "shift=3")  # 125 million instructions a second.
VIRT = f"qemu-system-riscv32 -M virt -bios none {FLAGS} -kernel"
CORTEX_M3 = "../../freertos/application/toolchain.cmake"  # From an application's folder.


class Project:
    """A folder in a copy of a tree, and a daemon for its builds."""

    def __init__(self, scratch, daemon, folder, tree=PROGRAMS / "rtos"):
        self.folder = shutil.copytree(tree, scratch / "tree") / folder
        self.daemon = daemon

    def run(self, *command, works=True):
        env = {**os.environ, "TARE_ROOT": str(ROOT), "TARE_URL": self.daemon.url,
               "TARE_ALLOW": "emulator", "PATH": f"{BIN}:{os.environ['PATH']}"}
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        assert (done.returncode == 0) == works, done.stdout + done.stderr
        return done.stdout + done.stderr

    def edit(self, name, old, new):
        path = self.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def build_probe(self, toolchain=CORTEX_M3):
        """With CMake, as build/probe. Gives what the build printed."""
        self.run("cmake", "-B", "build", "-G", "Ninja", f"-DTare_DIR={BUILD}",
                 "--toolchain", self.folder / toolchain)
        return self.run("cmake", "--build", "build", "--target", "probe")

    def calibrate(self, qemu, image):
        """The results, by clock."""
        link = f"exec:{qemu} {self.folder / image}"
        self.daemon.post("/v1/units", {"name": "unit", "link": link, "origin": "emulator"})
        run = self.daemon.run("unit", quick=True)
        assert run["status"] != "failed", run["error"]
        for result in run["results"]:
            assert result["status"] == "verified", (result["clock"], result["reason"])
        return {result["clock"]: result for result in run["results"]}

    def output(self, qemu, image, typed=""):
        return subprocess.run([*qemu.split(), self.folder / image], input=typed, text=True,
                              capture_output=True, timeout=120, check=True).stdout


class NuttX(Project):
    def __init__(self, scratch, daemon):
        super().__init__(scratch, daemon, "nuttx/standin/nuttx")
        self.run("cp", "-rs", ROOT / "firmware/ports/nuttx", "../apps/tare")

    def configure(self, text):
        with open(self.folder / ".config", "a") as config:
            config.write(text + "\n")

    def build(self):
        return self.run("make", "APPLICATION=../../application/main.c")

    def make_tare(self, target, works=True):
        return self.run("make", "-C", "../apps/tare", target, works=works)

    def waits(self):
        self.build()
        output = self.output(VIRT, "nuttx.elf", "waits\n")
        return waits_us(output, 10)[0], "second interrupts" in output


def waits_us(output, counts_per_usec):
    """The sorted lateness and the sorted spins that timed_waits.h printed, each by kind."""
    late, spun = defaultdict(list), defaultdict(list)
    for kind, *numbers in (line.split() for line in output.splitlines() if line.count(" ") == 2):
        for table, number in zip((late, spun), numbers):
            table[kind].append(int.from_bytes(bytes.fromhex(number), signed=True) / counts_per_usec)
    return [{kind: sorted(each) for kind, each in table.items()} for table in (late, spun)]


def checks_of(output):
    """The values that checks.h printed, by name."""
    return {name: int(value, 16)
            for name, value in re.findall(r"^(\w+) ([0-9a-f]{8})$", output, re.M)}


def median(values):
    return values[len(values) // 2]


def assert_on_time(late):
    assert len(late) >= 100 and late[0] >= 0 and median(late) < 2, (late[0], median(late))
