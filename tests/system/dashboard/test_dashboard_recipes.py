"""Each recipe on the page, pasted into a build, gives the profile on the page."""
import os
import re
import shutil
import subprocess

import pytest

import sketches
from avr_builds import probe_stating
from browser import address
from lab import BIN, PROGRAMS, ROOT, probe_image, sim_link, wait_for
from rig import add_unit
from rtos_builds import MPS2, PICO, VIRT, NuttX, Project
from service import TOKEN

pytest_plugins = ["dashboard_fixtures"]
pytestmark = pytest.mark.xdist_group("dashboard")

STANDIN = PROGRAMS / "riot_standin"
KINDS = ["Adjust", "Precise"]
MAIN = """#include "tare_constants.h"
#define TEXT(value) #value
#define SHOW(name) #name "=" TEXT(name) "\\n"
const char baked[] = SHOW(TARE_USEC_ADJUST_SLEEP) SHOW(TARE_USEC_LEAD_SLEEP);
int main(void) { return *(const volatile char *)baked; }
"""
PROJECTS = {  # The file, with a place for the recipe, and how it is built.
    "Shell": ("build.sh", "set -e\n{}\ncc main.c -o app", "sh build.sh"),
    "CMake": ("CMakeLists.txt",
              "cmake_minimum_required(VERSION 3.20)\nproject(app C)\nadd_executable(app main.c)\n"
              "target_compile_options(app PRIVATE -Os)\n{}",
              f"cmake . -G Ninja --toolchain {ROOT}/firmware/ports/avr/toolchain.cmake && ninja"),
    "Make": ("Makefile",
             "CC = avr-gcc\nCFLAGS = -mmcu=atmega2560 -DF_CPU=16000000UL -Os\n{}\n"
             "app: main.c $(TARE_HEADER)\n\t$(CC) $(CFLAGS) $(TARE_INCLUDES) $< -o $@", "make")}
HOST_PROJECTS = {
    "Shell": PROJECTS["Shell"],
    "CMake": (*PROJECTS["CMake"][:2], "cmake . -G Ninja && ninja"),
    "Make": ("Makefile", PROJECTS["Make"][1].split("\n", 2)[2], "make")}


def shell(command, folder):
    """With no TARE_URL, so that only the recipe can lead to the daemon."""
    done = subprocess.run(["sh", "-c", command], cwd=folder, timeout=120, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env={"PATH": f"{BIN}:{os.environ['PATH']}", "HOME": str(folder),
                               "TARE_ROOT": str(ROOT)})
    assert done.returncode == 0, done.stdout
    return done.stdout


def show(page, daemon, board, revision, clock="usec"):
    page.open(f"{address(daemon)}#/profile/{board}/{clock}?revision={revision}")
    return daemon.get(f"/v1/boards/{board}/clocks/{clock}/profile?revision={revision}")


def recipe(page, *tabs):
    for tab in tabs:
        page.click(tab)
    return page.text(".recipe pre")


def constants_in(program):
    return {name.decode(): int(value) for name, value in
            re.findall(rb"TARE_USEC_(\w+)_SLEEP=(\d+)", program.read_bytes())}


def build(folder, name, text):
    file, content, command = PROJECTS[name]
    folder.mkdir()
    (folder / "main.c").write_text(MAIN)
    (folder / file).write_text(content.format(text) + "\n")
    shell(command, folder)
    assert not (folder / "taken").exists()
    return constants_in(folder / "app")


def expected(profile, kind):
    lead = {"LEAD": profile.get("precise", {}).get("lead", {}).get("sleep", 2**32 - 1)}
    return lead if kind == "Precise" else {**lead, "ADJUST": profile["adjust"]["sleep"]}


@pytest.mark.parametrize("name", PROJECTS)
def test_a_calibrated_build(page, web_lab, scratch, name):
    profile = show(page, web_lab, "atmega2560", 1)
    for kind in KINDS:
        assert build(scratch / kind[0], name, recipe(page, kind, name)) == expected(profile, kind)


def build_with_the_call(page, folder, project):
    file, content, command = project
    lines = recipe(page, "Precise", "CMake")
    includes, calls = page.text(".call pre").split("\n\n")
    folder.mkdir()
    (folder / "main.c").write_text(f"{includes}\nint main(void) {{ {calls} }}\n")
    (folder / file).write_text(content.format(lines) + "\n")
    shell(command, folder)


def test_the_precise_recipe_builds_an_application_that_calls_the_library(page, web_lab, scratch):
    show(page, web_lab, "atmega2560", 1)
    build_with_the_call(page, scratch / "a", PROJECTS["CMake"])
    assert "tare_precise_sleep" in shell("avr-nm app", scratch / "a")


def test_the_leads_of_a_host(page, empty_lab, scratch):
    add_unit(empty_lab, f"exec:{probe_image('posix')}", dialect="tare", origin="host")
    result, = empty_lab.run("unit", quick=True, clock="clock_nanosleep")["results"]
    page.open(f"{address(empty_lab)}#/profile/posix/clock_nanosleep")
    for name, (file, content, command) in HOST_PROJECTS.items():
        folder = scratch / name
        folder.mkdir()
        (folder / "main.c").write_text(MAIN.replace("USEC", "CLOCK_NANOSLEEP"))
        (folder / file).write_text(content.format(recipe(page, "Precise", name)) + "\n")
        shell(command, folder)
        baked = f"LEAD_SLEEP={result['precise']['lead']['sleep']}\n"
        assert baked.encode() in (folder / "app").read_bytes(), name
    build_with_the_call(page, scratch / "call", HOST_PROJECTS["CMake"])
    assert "tare_precise_sleep" in shell("nm app", scratch / "call")


def test_a_build_with_hostile_facts(page, web_lab, scratch):
    profile = show(page, web_lab, "atmega2560", 2)
    text = recipe(page, KINDS[0], "Shell")
    assert build(scratch / "a", "Shell", text) == expected(profile, KINDS[0])


def test_builds_that_differ_in_a_stated_fact(page, lab_copy, scratch):
    facts = lab_copy.get("/v1/boards/atmega2560/clocks/usec/profile?revision=1")["build"]["facts"]
    twin = probe_stating(scratch / "twin.elf", {**facts, "variant": "two words"})
    add_unit(lab_copy, sim_link(twin), dialect="tare")
    lab_copy.run("unit", quick=True, clock="usec")
    for revision in 1, 3:
        profile = show(page, lab_copy, "atmega2560", revision)
        for name in "CMake", "Make":
            text = recipe(page, KINDS[0], name)
            assert build(scratch / f"{name}{revision}", name, text) == expected(profile, KINDS[0])


def test_the_shell_prints_the_same_lines(page, web_lab):
    show(page, web_lab, "atmega2560", 1)
    printed = shell(f"tare profile atmega2560 --revision 1 --url {address(web_lab)[:-1]}", "/")
    for kind in KINDS:
        assert f"\n  {recipe(page, kind, 'Shell')}\n" in printed


@pytest.mark.parametrize("name, knob", [("Xenomai", "CONFIG_XENO_OPT_TIMING_SCHEDLAT"),
                                        ("EVL", "CONFIG_EVL_LATENCY_USER")])
def test_a_kernel_fragment(page, web_lab, scratch, name, knob):
    profile = show(page, web_lab, "pc", 1)
    shell(recipe(page, name), scratch)
    (scratch / "Makefile").write_text(f"include tare.config\nall:; @echo $({knob})\n")
    gravity_ns = profile["overhead_ns"]["user"] - profile.get("guard_ns", 0)
    assert int(shell("make", scratch)) == gravity_ns


def test_an_import_on_a_calibrated_board(page, lab_copy, scratch):
    lab_copy.post("/v1/imports?board=atmega2560&clock=usec&metric=sleep",
                  b"request_us,late_us\n1000,91\n1000,93\n1000,95\n")
    profile = show(page, lab_copy, "atmega2560", 3)
    assert build(scratch / "a", "Shell", recipe(page, "Shell")) == expected(profile, KINDS[0])
    for name in "CMake", "Make":
        assert not recipe(page, name) and "names none" in page.text(".refusal")
    shell(recipe(page, "RIOT"), scratch)
    assert f"_SLEEP {profile['adjust']['sleep']}\n" in re.sub(
        " +", " ", (scratch / "tare/atmega2560/include/ztimer/config.h").read_text())


def test_a_revision_that_builds_do_not_take_says_how_to_get_it(page, lab_copy, scratch):
    lab_copy.run("mega", quick=True, clock="usec")
    profile = show(page, lab_copy, "atmega2560", 1)
    assert not recipe(page) and "New builds take revision 3" in page.text(".banner")
    (scratch / "token").write_text(TOKEN)
    shell(f"{page.text('.refusal pre')} --token-file token", scratch)
    page.expect("Pinned", ".banner")
    assert "tare gen --update" in page.text(".banner")
    text = wait_for(lambda: recipe(page, KINDS[0], "Make"), "a recipe")
    assert build(scratch / "a", "Make", text) == expected(profile, KINDS[0])


def test_a_riot_application(page, empty_lab, scratch):
    def write_makefile(text):
        (scratch / "Makefile").write_text(f"BOARD = mega\nUSEMODULE += ztimer_usec\n{text}\n"
                                          f"include {STANDIN}/Makefile.include\n")
    shutil.copy(STANDIN / "application/main.c", scratch)
    write_makefile(f"include {ROOT}/firmware/ports/riot/tare.mk")
    shell("make TARE_PROBE=1 && mv bin/image.elf probe.elf", scratch)
    add_unit(empty_lab, sim_link(scratch / "probe.elf"), dialect="tare")
    empty_lab.run("unit", quick=True, clock="usec")
    profile = show(page, empty_lab, "mega", 1)

    for kind, tab in ((kind, tab) for kind in KINDS for tab in ("RIOT", "Shell")):
        text = recipe(page, kind, tab)
        if tab == "RIOT":
            write_makefile(text)
        shutil.rmtree(scratch / "tare", ignore_errors=True)
        shell(f"{'make tare-gen' if tab == 'RIOT' else text} && make", scratch)
        baked = "".join(file.read_text() for file in (scratch / "tare/mega").rglob("*.[hm]*"))
        assert {name: int(value) for name, value in re.findall(
            r"USEC_(ADJUST|LEAD)_SLEEP[ =]+(\d+)", baked)} == expected(profile, kind)


def assert_recipes_bake(page, profile, project, tab, file, own_lines, command, program):
    """Each kind of recipe in turn takes the place of the lines that match `own_lines`."""
    (project.folder / "main.c").write_text(MAIN)
    lines = re.search(own_lines, (project.folder / file).read_text())[0]
    for kind in KINDS:
        label = "Pad" if kind == "Adjust" and any(profile.get("pad", {}).values()) else kind
        pasted = recipe(page, label, tab)
        project.edit(file, lines, pasted)
        shell(command, project.folder)
        assert constants_in(project.folder / program) == expected(profile, kind)
        lines = pasted


@pytest.mark.parametrize("system, board, qemu",
                         [("freertos", "mps2", MPS2), ("pico", "pico", PICO)])
def test_a_cmake_project_on_a_system(page, empty_lab, scratch, system, board, qemu):
    project = Project(scratch, empty_lab, f"{system}/application")
    project.build_probe()
    project.calibrate(qemu, "build/probe")
    assert_recipes_bake(page, show(page, empty_lab, board, 1), project, tab="CMake",
                        file="CMakeLists.txt", own_lines=r"tare_bake.*",
                        command="cmake build && cmake --build build", program="build/app")


def test_a_makefile_on_freertos(page, empty_lab, scratch):
    project = Project(scratch, empty_lab, "freertos/application")
    project.run("make", "tare-probe")
    project.calibrate(MPS2, "build/tare/probe.elf")
    assert_recipes_bake(page, show(page, empty_lab, "mps2", 1), project, tab="Make",
                        file="Makefile", own_lines=r"(?s)TARE_BOARD.*tare.mk",
                        command="make app.elf", program="app.elf")


def test_a_nuttx_application(page, empty_lab, scratch):
    system = NuttX(scratch, empty_lab)
    system.build()
    found = system.calibrate(VIRT, "nuttx.elf")
    show(page, empty_lab, "virt", 1)
    shell(f"{recipe(page, KINDS[1])} && make APPLICATION=../../application/main.c", system.folder)
    header = (system.folder / "../apps/tare/generated/tare_constants.h").read_text()
    assert f"LEAD_SLEEP {found['usec']['precise']['lead']['sleep']}\n" in header

    show(page, empty_lab, "virt", 1, "wdog")
    shell(recipe(page), system.folder)
    system.configure((system.folder / "../apps/tare/tare.config").read_text())
    system.build()
    knob = f"CONFIG_TIMER_ADJUST_USEC {found['wdog']['alarm_ns'] // 1000}\n"
    assert knob in (system.folder / "include/nuttx/config.h").read_text()


def test_a_sketch(page, empty_lab, scratch):
    probe = sketches.build(sketches.pulses(scratch, PROBE=-1), scratch / "probe", "atmega2560")
    add_unit(empty_lab, sim_link(probe), dialect="tare")
    empty_lab.run("unit", quick=True, clock="usec")
    profile = show(page, empty_lab, "atmega2560", 1)

    sketch = scratch / "Baked/Baked.ino"
    sketch.parent.mkdir()
    sketch.write_text(MAIN)
    for kind in KINDS:
        shell(recipe(page, kind), sketch.parent)
        image = sketches.build(sketch, scratch / "build", "atmega2560")
        assert constants_in(image) == expected(profile, kind)
