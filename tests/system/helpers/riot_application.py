"""An application on a stand-in for RIOT that has delays planted in it."""
import shutil
import subprocess

from avr_builds import lateness_us
from lab import BIN, PROGRAMS, ROOT, SIM, sim_link

STANDIN = PROGRAMS / "riot_standin"
TARE_MK = ROOT / "firmware/ports/riot/tare.mk"
SET_US, WAKE_US, COLD_US, DRIVER_US, TICK_US = 60, 80, 40, 48, 4  # As in its ztimer.c.


class Application:
    def __init__(self, folder, modules="ztimer_usec", include=TARE_MK, source="main.c"):
        self.folder, self.image = folder, folder / "bin/image.elf"
        shutil.copy(STANDIN / "application" / source, folder / "main.c")
        (folder / "Makefile").write_text(
            f"BOARD = mega\nUSEMODULE += {modules}\ninclude {include}\n"
            f"include {STANDIN}/Makefile.include\n")

    def make(self, *words, works=True):
        done = subprocess.run(["make", *words], cwd=self.folder, capture_output=True, text=True)
        assert (done.returncode == 0) == works, done.stdout + done.stderr
        return done.stderr

    def facts(self, *words):
        self.make("tare-facts", *words)
        lines = (self.folder / "bin/tare_facts/facts").read_text().splitlines()
        return dict(line.split("=", 1) for line in lines)

    def attach_probe(self, daemon, *words, probe=1, sim_flags=""):
        self.make(f"TARE_PROBE={probe}", *words)
        image = self.image.rename(self.folder / "probe.elf")
        daemon.tare("unit", "add", "unit", f"{sim_link(image)} {sim_flags}",
                    "--origin", "simulator")

    def bake(self, url, *flags):
        return self.make("tare-gen", f"TARE={BIN}/tare --url {url}",
                         f"TARE_GEN_FLAGS=--allow simulator {' '.join(flags)}")

    def lateness_us(self, *words):
        self.make(*words)
        return lateness_us(SIM, self.image)

    def least_lateness_us(self):
        return {kind: late[0] for kind, late in self.lateness_us().items()}


def calibrate(daemon, clock="usec"):
    daemon.tare("calibrate", "unit", "--quick", "--clock", clock)
    found = daemon.tare_json("profile", "mega", clock)
    assert found["status"] == "verified"
    return found
