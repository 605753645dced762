"""A build is its code: a change to the timer's path stops a build that has adjusts."""
import json
import shutil
import subprocess

import pytest

from delayed_probes import DELAY, QUICK
from lab import BIN, ROOT, sim_link
from mock_lab import mock_fixture, profile  # noqa: F401
from rig import add_unit

MAIN = """#include "tare_board.h"
#include "tare_constants.h"
int main(void) { tare_clock_adjust(tare_board_clock(0, 0), TARE_USEC_ADJUST_SET, 0); }
"""
FLAGS = "-mmcu=atmega2560 -DF_CPU=16000000UL -Os"
WRAP = "-Wl,--wrap=tare_clock_expire"
MAKEFILE = f"""
CC = avr-gcc
CFLAGS = {FLAGS} $(MORE)
LDFLAGS = {WRAP}
TARE_BOARD = mega
TARE_PORT = avr
TARE_ALLOW = simulator
TARE_LOCK = tare.lock
TARE_PROBE_EXTRA = delay.c
include tare/libclient/cmake/tare.mk
app: main.c delay.c $(TARE_SOURCES) $(TARE_HEADER)
\t$(CC) $(CFLAGS) $(LDFLAGS) $(TARE_INCLUDES) $(filter %.c,$^) -o build/app
"""
CMAKELISTS = f"""
cmake_minimum_required(VERSION 3.20)
project(app C)
add_executable(Tare::tare IMPORTED)
set_property(TARGET Tare::tare PROPERTY IMPORTED_LOCATION ${{TARE}})
include(tare/firmware/targets.cmake)
include(tare/firmware/facts/TareFacts.cmake)
include(tare/libclient/cmake/TareBake.cmake)
add_executable(app main.c delay.c)
target_link_libraries(app Tare::port_avr {WRAP})
tare_bake(app BOARD mega ALLOW simulator LOCK tare.lock)
tare_add_probe(probe FOR app SOURCES ./delay.c)
"""


class Project:
    """An application with a copy of tare, and a file of its own on the timer's path."""

    def __init__(self, folder, tool, url):
        self.folder, self.tool, self.url = folder, tool, url
        for part in "firmware", "libclient/cmake":
            shutil.copytree(ROOT / part, folder / "tare" / part)
        for name, text in {"main.c": MAIN, "delay.c": DELAY, "Makefile": MAKEFILE,
                           "CMakeLists.txt": CMAKELISTS}.items():
            (folder / name).write_text(text)

    def append(self, name, text):
        with open(self.folder / name, "a") as file:
            file.write(text)

    def build(self, target="app", flags="-DDELAY_US=40", works=True):
        settings = [f"TARE={BIN}/tare", f"TARE_URL={self.url}"]
        if self.tool == "make":
            commands = [["make", *settings, f"MORE={flags}", target.replace("probe", "tare-probe")]]
        else:
            commands = [["cmake", "-B", "build", "-G", self.tool, "-DCMAKE_SYSTEM_NAME=Generic",
                         "-DCMAKE_C_COMPILER=avr-gcc", f"-DCMAKE_C_FLAGS={FLAGS} {flags}",
                         *(f"-D{setting}" for setting in settings)],
                        ["cmake", "--build", "build", "--target", target]]
        for command in commands:
            done = subprocess.run(command, cwd=self.folder, text=True, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT)
        assert (done.returncode == 0) == works, done.stdout
        return done.stdout

    def probe(self, **options):
        self.build("probe", **options)
        return self.folder / ("build/tare/probe.elf" if self.tool == "make" else "build/probe")

    def facts(self):
        folder = "build/tare" if self.tool == "make" else "build/tare/app"
        lines = (self.folder / folder / "facts.txt").read_text().splitlines()
        return dict(line.split("=", 1) for line in lines)

    def is_refused(self, **options):
        return "the timer's code has changed" in self.build(works=False, **options)


@pytest.mark.parametrize("tool, lto", [("make", ""), ("Ninja", "-flto")])
def test_only_a_change_to_the_timers_code_stops_the_build(daemon, scratch, tool, lto):
    flags = f"-DDELAY_US=40 {lto}"
    project = Project(scratch / "first", tool, daemon.url)
    add_unit(daemon, sim_link(project.probe(flags=flags)), dialect="tare")
    daemon.tare("calibrate", "unit", *QUICK)
    assert "warning" not in project.build(flags=flags)

    project = Project(scratch / "moved", tool, daemon.url)
    service = project.folder / "tare/firmware/timer/tare_timer.c"
    service.write_text("/* A comment. */\n\n" + service.read_text())
    project.append("main.c", "void unrelated(void) {}\n")
    project.build(flags=f"{flags} -g -DUNRELATED -DTARE_BAUD=9600")

    assert project.is_refused(flags=f"-DDELAY_US=1 {lto}")
    project.build(flags=flags)
    service.write_text(service.read_text().replace(" + 1;", " + 2;"))
    assert project.is_refused(flags=flags)


def test_make_and_cmake_agree_and_a_header_counts(mock):
    codes = set()
    for tool in "make", "Unix Makefiles":
        project = Project(mock.folder / tool[:4], tool, mock.url)
        project.build(works=False)
        codes.add(project.facts()["timer_code"])
    assert len(codes) == 1
    project.append("tare/firmware/timer/tare_timer.h", "int (*const added)(void) = 0;\n")
    project.build(works=False)
    assert project.facts()["timer_code"] not in codes


def test_a_library_counts_with_its_own_flags(mock):
    project = Project(mock.folder, "Ninja", mock.url)
    (mock.folder / "service").mkdir()
    (mock.folder / "service/service.c").write_text(
        "void fail(const char *, int);\n"
        "int f(int x) { static int n; if (!x) fail(__FILE__, __LINE__); return n += STEP; }\n")
    project.append("CMakeLists.txt", """
        add_subdirectory(service)
        tare_facts(app TIMER_CODE service)""")

    def code(step):
        (mock.folder / "service/CMakeLists.txt").write_text(f"""
            add_library(service service.c)
            target_compile_definitions(service PRIVATE STEP={step})""")
        project.build("app_tare_facts")
        return project.facts()["timer_code"]
    first = code(1)
    source = mock.folder / "service/service.c"
    source.write_text("int declared(int, int);\n" + source.read_text())
    assert code(1) == first != code(2)


@pytest.mark.parametrize("tool", ["make", "Ninja"])
def test_a_flash_that_leaves_another_image_of_the_same_build_fails(daemon, scratch, tool):
    project = Project(scratch, tool, daemon.url)
    first = shutil.copy(project.probe(), scratch / "first.elf")
    project.append("tare/firmware/probe/probe.c", "__attribute__((used)) int added = 1;\n")
    add_unit(daemon, sim_link(first), dialect="tare", hooks={"flash": ":"})
    assert "its info_image is" in daemon.run("unit", flash=str(project.probe()))["error"]
    [result] = daemon.run("unit", flash=str(first), quick=True)["results"]
    assert "info_image" not in result["build"]["facts"]


@pytest.mark.parametrize("compiler", ["avr-gcc", "arm-none-eabi-gcc", "gcc", "clang"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_path_or_a_line_does_not_count_and_a_table_does(scratch, compiler, level):
    def code(name, blank_lines, divider):
        (scratch / name).write_text("\n" * blank_lines + f"""
            void fail(const char *, int);
            const char dividers[] = {{1, {divider}, 0}};
            int f(int x) {{ __asm__("nop"); if (!x) fail(__FILE__, __LINE__); return x; }}""")
        subprocess.run([ROOT / "firmware/facts/tare-code.sh", compiler, level, "-g", "-flto", "-c",
                        scratch / name, "-o", scratch / "sum"], check=True)
        return (scratch / "sum").read_text()
    assert code("a.c", 0, 8) == code("long" * 30 + ".c", 3, 8) != code("a.c", 0, 64)


def measured(code=None, **changes):
    facts = {"opt": "-Os", **({"timer_code": code} if code else {})}
    return profile(build={"id": (code or "01d").removeprefix("tare-"), "facts": facts}, **changes)


def gen(mock, code, *words, **options):
    return mock.gen("--fact", "opt=-Os", "--fact", f"timer_code={code}", *words, **options)


@pytest.mark.parametrize("where", [[], ["--lock", "tare.lock", "--offline"]])
def test_an_old_adjust_is_refused_only_for_our_own_service(mock, where):
    mock.profiles = [measured(precise={"lead": {"set": 7, "sleep": 9}, "tried": True})]
    mock.gen("--lock", "tare.lock")
    lock = (mock.folder / "tare.lock").read_text()
    assert "ADJUST_SET 121" in gen(mock, "aa", *where).stdout
    assert "Calibrate a probe" in gen(mock, "tare-aa", *where, status=4).stderr
    leads = gen(mock, "tare-aa", "--leads-only", "--format", "json", *where)
    assert json.loads(leads.stdout)["constants"]["TARE_USEC_LEAD_SLEEP"] == 9 and not leads.stderr
    assert (mock.folder / "tare.lock").read_text() == lock


def test_a_pad_holds_for_any_code(mock):
    for earlier in None, "tare-bb":
        mock.profiles = [measured(earlier, set_=0, sleep=0, pad={"set": 1, "sleep": 1})]
        assert "PAD_SLEEP 1" in gen(mock, "tare-aa").stdout


def test_an_old_adjust_does_not_stand_in_once_the_code_is_known_to_have_changed(mock):
    mock.profiles = [measured(), measured("aa", set_=100)]
    assert "ADJUST_SET 100" in gen(mock, "aa").stdout
    assert "'bb' here, 'aa' there" in gen(mock, "bb", status=4).stderr


def test_gen_by_hand_warns_of_an_old_adjust_and_prefers_the_new_one(mock):
    old, new = measured(), measured("tare-aa", set_=100)
    for each in old, new:
        each["build"]["facts"]["compiler"] = "gcc"
    mock.profiles = [old]
    assert "calibrate again" in mock.gen().stderr
    for mock.profiles in [old, new], [new, old]:
        assert mock.constants()["ADJUST_SET"] == 100
        assert mock.constants("--fact=opt=-Os", "--fact=compiler=gcc")["ADJUST_SET"] == 100
