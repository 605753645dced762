"""gen, check, doctor and accept all follow the daemon's verdict. The boards are simulated."""
import json
import shutil

import pytest

from avr_builds import compile_avr
from lab import sim_link

GEN = "gen", "atmega2560", "--allow=simulator"


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    """They state no facts, so the lab takes them for one build whose overhead has moved."""
    folder = tmp_path_factory.mktemp("images")
    return {name: compile_avr(folder / f"{name}.elf", flags=flags, probe=True)
            for name, flags in [("fast", "-Os"), ("slow", "-O0")]}


class Bench:
    def __init__(self, daemon, scratch, images):
        self.tare, self.images, self.image = daemon.tare, images, scratch / "probe.elf"
        self.lock = f"--lock={scratch}/tare.lock"
        self.tare("unit", "add", "mega", sim_link(self.image), "--origin", "simulator")

    def run(self, command, image, **options):
        shutil.copy(self.images[image], self.image)
        return self.tare(command, "mega", "--quick", "--clock=usec", **options)

    def check(self, status):
        return json.loads(self.tare("check", self.lock, "--json", status=status).stdout)["verdict"]


@pytest.fixture
def bench(daemon, scratch, images):
    return Bench(daemon, scratch, images)


def test_noise_passes_and_a_drift_holds_until_it_is_accepted(bench, scratch):
    bench.run("calibrate", "fast")
    bench.tare(*GEN, bench.lock)
    bench.run("calibrate", "fast")
    pinned = json.loads((scratch / "tare.lock").read_text())
    pinned["entries"][0]["adjust"]["set"] += 1
    (scratch / "tare.lock").write_text(json.dumps(pinned))
    assert bench.check(0) == "ok"

    assert "tare accept atmega2560" in bench.run("calibrate", "slow").stdout
    assert "drifted" in bench.tare(*GEN, bench.lock, "--update").stderr
    assert "tare accept atmega2560 usec" in bench.tare("doctor").stdout
    assert bench.check(4) == "stale"

    bench.tare("accept", "atmega2560", "hour", status=3)
    assert "accepted the drift of revision 3" in bench.tare("accept", "atmega2560").stdout
    assert "Nothing has drifted" in bench.tare("accept", "atmega2560", "usec").stdout
    assert bench.tare(*GEN).stderr == "" and bench.check(0) == "ok"


def test_constants_that_fired_early_are_refused_everywhere(bench):
    bench.run("calibrate", "slow")
    bench.tare(*GEN, bench.lock)
    bench.run("verify", "fast", status=4)
    bench.tare("accept", "atmega2560")
    assert "unsafe" in bench.tare(*GEN, status=4).stderr
    assert "unsafe" in bench.tare("doctor", status=1).stdout
    assert bench.check(4) == "unsafe"

    bench.run("calibrate", "fast")
    bench.tare(*GEN)
    assert bench.check(4) == "unsafe"
    bench.tare("pin", "atmega2560", 1, status=None)
    assert "revision 1," not in bench.tare(*GEN, status=None).stdout
