"""An installation, used as a stranger would: outside the checkout, which is hidden if it can be."""
import json
import os
import re
import shutil
import subprocess
import warnings
from pathlib import Path

import pytest

from lab import FIRMWARE, ROOT, Daemon, wait_for

PLAIN_BUILD = FIRMWARE.parent
OUTSIDE = Path(__file__).with_name("outside")
HIDE = ["unshare", "--map-root-user", "--mount", "sh", "-c",
        'mount -t tmpfs none "$0" && exec "$@"', ROOT]


class Installation:
    def __init__(self, scratch, spawn):
        self.scratch, self.spawn, self.prefix = scratch, spawn, scratch / "prefix"
        subprocess.run(["cmake", "--install", PLAIN_BUILD, "--prefix", scratch / "first"],
                       check=True, stdout=subprocess.DEVNULL)
        (scratch / "first").rename(self.prefix)
        can_hide = shutil.which("unshare") and not subprocess.run([*HIDE, "true"]).returncode
        if not can_hide:
            warnings.warn("no mount namespace: the checkout stays visible to the installation")
        self.wrapper = HIDE if can_hide else []
        self.env = {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}",
                    "TARE_URL": f"unix:{scratch}/state/tared.sock"}
        self.project = shutil.copytree(OUTSIDE / "firmware", scratch / "project")
        self.daemon = None

    def run(self, *command, fails=False):
        done = subprocess.run([*self.wrapper, *map(str, command)], cwd=self.project, env=self.env,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              stdin=subprocess.DEVNULL, timeout=300)
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout

    def start_daemon(self):
        self.daemon = self.spawn(*self.wrapper, "tared", "--state", self.scratch / "state",
                                 env=self.env, cwd=self.scratch)
        status = [self.prefix / "bin/tare", "status"]
        wait_for(lambda: not subprocess.run(status, env=self.env, capture_output=True).returncode,
                 "the daemon")

    def stop_daemon(self):
        self.daemon.terminate()
        assert self.daemon.wait(60) == 0

    def calibrate(self, image):
        self.run("tare", "unit", "add", "one", f"exec:tare-sim --mcu atmega2560 {image}",
                 "--origin", "simulator")
        self.run("tare", "calibrate", "one", "--quick", "--clock", "usec")

    def constants_in(self, image):
        return [int(word) for word in self.run("tare-sim", "--mcu", "atmega2560", image).split()]


@pytest.fixture
def installed(scratch, spawn):
    return Installation(scratch, spawn)


class CMake:
    probe = "build/probe"

    def __init__(self, installed, generator):
        self.installed, self.generator, self.settings = installed, generator, None

    def make(self, target="app", level="-Os", zeros=0, **options):
        if self.settings != (level, zeros) or not (self.installed.project / "build").exists():
            self.settings = level, zeros
            self.installed.run(
                "cmake", "-B", "build", "-G", self.generator, f"-DLEVEL={level}", "--toolchain",
                self.installed.prefix / "share/tare/firmware/ports/avr/toolchain.cmake",
                f"-DTARE_UNCALIBRATED={zeros}")
        return self.installed.run("cmake", "--build", "build", "--target", target, **options)


class Make:
    probe = "build/tare/probe.elf"

    def __init__(self, installed):
        self.installed = installed

    def make(self, target="app", level="-Os", zeros=0, **options):
        goal = {"app": [], "probe": ["tare-probe"]}.get(target, [target.replace("_", "-")])
        return self.installed.run("make", f"PREFIX={self.installed.prefix}", f"LEVEL={level}",
                                  f"TARE_UNCALIBRATED={zeros}", *goal, **options)


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles", None])
def test_firmware_from_first_build_to_locked_build(installed, generator):
    tool = CMake(installed, generator) if generator else Make(installed)
    app, lock = installed.project / "build/app", installed.project / "tare.lock"
    installed.start_daemon()
    assert "TARE_UNCALIBRATED" in tool.make(fails=True)
    tool.make(zeros=1)
    assert installed.constants_in(app) == [0, 0] and not lock.exists()

    tool.make("probe")
    installed.calibrate(installed.project / tool.probe)
    tool.make()
    measured = json.loads(installed.run("tare", "profile", "mega", "usec", "--json"))
    assert measured["precise"]["tried"]
    assert measured["adjust"]["set"] > 0 and measured["build"]["facts"]["modules"] == "a b"
    assert installed.constants_in(app) == [measured["adjust"]["set"], measured["adjust"]["sleep"]]

    image, built_ns, pinned = app.read_bytes(), app.stat().st_mtime_ns, lock.read_text()
    for target in "tare_check", "tare_update", "app":
        tool.make(target)
    assert app.stat().st_mtime_ns == built_ns
    assert "opt: '-O2' here, '-Os' there" in tool.make(level="-O2", fails=True)

    installed.stop_daemon()
    assert "opt: '-O2' here, '-Os' there" in tool.make(level="-O2", fails=True)
    shutil.rmtree(app.parent)
    tool.make()
    assert app.read_bytes() == image and lock.read_text() == pinned


def test_clients_link_and_the_ready_made_probe_calibrates(installed):
    prefix = installed.prefix
    source = prefix / "share/doc/tare/examples/print_profile.c"
    shutil.copytree(OUTSIDE / "client", installed.project / "client")
    installed.run("cmake", "-S", "client", "-B", "build", "-G", "Ninja", f"-DSOURCE={source}")
    installed.run("cmake", "--build", "build")
    package = next(prefix.glob("**/pkgconfig/tare.pc"))
    flags = installed.run("pkg-config", "--cflags", "--libs", package).split()
    installed.run("cc", source, *flags, f"-Wl,-rpath,{package.parents[1]}", "-o", "build/by_hand")

    installed.start_daemon()
    installed.calibrate(prefix / "share/tare/images/atmega2560/probe.elf")
    adjust = json.loads(installed.run("tare", "profile", "atmega2560", "--json"))["adjust"]
    for program in "client", "client_static", "by_hand":
        assert str(adjust["set"]) in installed.run(f"build/{program}", "atmega2560")

    baking = Daemon(installed.scratch / "state").get("/v1/boards/atmega2560/clocks/usec/recipes")
    recipes = {each["name"]: each["text"] for each in baking["constants"]["recipes"]}
    assert f"HINTS {prefix} " in recipes["CMake"]
    assert recipes["Make"].endswith(f"include {prefix}/share/tare/tare.mk")


def test_precise_waits_link_with_nothing_but_libc(installed):
    source = installed.prefix / "share/doc/tare/examples/precise_loop.c"
    shutil.copytree(OUTSIDE / "client", installed.project / "client")
    installed.run("cmake", "-S", "client", "-B", "build", "-G", "Ninja", f"-DSOURCE={source}")
    installed.run("cmake", "--build", "build")
    libdir = next(installed.prefix.glob("**/pkgconfig")).parent
    flags = installed.run("pkg-config", f"--with-path={libdir}/pkgconfig", "--cflags", "--libs",
                          "tare", "tare-precise").split()
    installed.run("cc", source, *flags, f"-Wl,-rpath,{libdir}", "-o", "build/by_hand")
    for program in "client", "client_static", "by_hand":
        assert "lead 50 us" in installed.run(f"build/{program}")
    needed = installed.run("readelf", "-d", libdir / "libtare-precise.so.2")
    assert re.findall(r"Shared library: \[(.*)\]", needed) == ["libc.so.6"]


def test_no_installed_text_names_the_checkout(installed):
    found = subprocess.run(["grep", "-rlIF", f"{ROOT}/", installed.prefix], capture_output=True)
    assert (found.returncode, found.stdout) == (1, b"")


def test_the_deb_holds_everything(scratch):
    subprocess.run(["cpack", "--config", PLAIN_BUILD / "CPackConfig.cmake", "-B", scratch,
                    "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=gzip"], check=True, cwd=scratch)
    deb, = scratch.glob("tare_*.deb")
    subprocess.run(["dpkg-deb", "--raw-extract", deb, scratch / "root"], check=True)
    usr = scratch / "root/usr"
    for pattern in ("bin/tare bin/tared bin/tare-sim include/tare.h lib/**/libtare.so.1 "
                    "lib/**/libtare.a lib/**/tare.pc lib/sysusers.d/tare.conf share/tare/tare.mk "
                    "share/cmake/Tare/TareConfig.cmake share/tare/firmware/timer/tare_timer.c "
                    "share/tare/firmware/ports/zephyr/CMakeLists.txt share/tare/TareBake.cmake "
                    "share/man/man1/tare.1 share/man/man3/libtare.3 "
                    "lib/**/libtare-precise.so.2 lib/**/libtare-precise.a lib/**/tare-precise.pc "
                    "include/tare-precise/tare_precise.h share/man/man3/tare_precise.3 "
                    "share/man/man8/tared.8").split():
        assert list(usr.glob(pattern)), pattern
    assert "ExecStart=tared " in (usr / "lib/systemd/system/tared.service").read_text()
    assert "libuv1" in (scratch / "root/DEBIAN/control").read_text()
    assert "systemd-sysusers" in (scratch / "root/DEBIAN/postinst").read_text()
