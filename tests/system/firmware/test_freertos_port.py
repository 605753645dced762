"""The FreeRTOS port, on a stand-in whose waits end at a tick, as the kernel's do."""
import re

import pytest

from lab import ROOT
from rtos_builds import MPS2, Project, assert_on_time, median, waits_us

BUILD_IT = ("cmake", "--build", "build")


@pytest.fixture
def project(scratch, daemon):
    return Project(scratch, daemon, "freertos/application")


def assert_a_first_probe_has_each_name(project, header):
    names = set(re.findall(r"#define (TARE_(?:USEC|TICK)_(?!CONV_)\w+)", header))
    functions = set(re.findall(r"\btare_(?:usec|tick)_\w+", header))
    assert {"TARE_USEC_HZ", "TARE_TICK_PAD_SET"} < names and len(functions) == 16
    table = (ROOT / "schema/model/constants.h").read_text()  # Also those that were not measured.
    names |= {f"TARE_{clock}_{macro}_{wait}" for clock in ("USEC", "TICK")
              for macro in re.findall(r'TARE_BY_WAIT\(X, ".*, "([A-Z_]+)",', table)
              for wait in ("SET", "SLEEP")}
    uses = [f"{name}(1);" if "ASSERT" in name else f"const uint64_t use_{name} = {name};"
            for name in names] + [f"uint64_t use_{name}(void) {{ return {name}(1); }}"
                                  for name in functions]
    (project.folder / "uses.c").write_text("\n".join(['#include "tare_constants.h"', *uses]))
    project.run("make", "tare-probe", "TARE_DIR=first", "TARE_PROBE_EXTRA=$(SOURCES) uses.c")


def test_cmake_bakes_pads_and_leads_for_a_compare(project):
    project.build_probe()
    found = project.calibrate(MPS2, "build/probe")
    assert found["tick"]["pad"] == {"set": 1, "sleep": 1}
    assert "irq" in found["usec"]["overhead_ns"] and not any(found["usec"]["adjust"].values())
    assert "irq" not in found["tick"].get("overhead_ns", {})
    assert "loaded" in found["tick"]["verification"]["conditions"]
    assert found["tick"]["build"]["facts"].items() >= {
        "os": "freertos", "os_version": "V0.1", "os_port": "GCC/STANDIN", "tick_hz": "1000",
        "tickless_idle": "0", "cpu_hz": "25000000", "compare": "1"}.items()

    project.run(*BUILD_IT)
    late, spun = waits_us(project.output(MPS2, "build/app"), 25)
    for kind in "delay", "timer":
        assert late[kind][0] < -900 and late[f"padded_{kind}"][0] >= 0
    for kind in "precise_sleep", "precise_set":
        assert_on_time(late[kind])
        assert median(spun[kind]) < 100

    header = project.daemon.tare("gen", "mps2", "--clock", "usec", "--clock", "tick", "--conv",
                                 "nominal", "--allow", "emulator").stdout
    assert_a_first_probe_has_each_name(project, header)

    project.edit("FreeRTOSConfig.h", "((TickType_t)1000)", "( 500UL )")
    assert "tick_hz: '500' here, '1000' there" in project.run(*BUILD_IT, works=False)


def test_make_bakes_them_for_a_counter_alone(project):
    project.run("make", "tare-probe")
    found = project.calibrate(MPS2, "build/tare/probe.elf")["usec"]
    assert found["build"]["facts"]["compare"] == "0" and "set" not in found["precise"]["lead"]
    assert found["precise"]["spin_ns"]["sleep"]["p50"] > 100000  # The lab's requests span ticks.
    assert "pad" not in found and 0 < found["load"]["precise"]["cpu_share"]["sleep"] < 1

    project.run("make", "app.elf")
    late, spun = waits_us(project.output(MPS2, "app.elf"), 25)
    assert_on_time(late["precise_sleep"])
    assert 300 < median(spun["precise_sleep"]) < 800
    assert late["padded_delay"][0] >= 0


def test_a_first_probe_for_the_pico_has_them_too(scratch, daemon):
    pico = Project(scratch, daemon, "pico/application")
    pico.edit("main.c", "int main(", """_Static_assert(TARE_USEC_HZ == 1000000, "");
        const uint32_t names[] = {TARE_USEC_CPU_HZ, TARE_USEC_FLOOR_SLEEP, TARE_USEC_ADJUST_SET};
        int main(""")
    pico.build_probe()


@pytest.mark.parametrize("file, old, new, cause", [
    ("tare_precise_counter.h", "HZ 25000000", "HZ 84000000", "wraps within two ticks"),
    ("FreeRTOSConfig.h", "PREEMPTION 1", "PREEMPTION 0", "needs a compare, or preemption")])
def test_a_narrow_counter_that_would_lose_time_does_not_build(project, file, old, new, cause):
    project.edit(file, old, new)
    assert cause in project.run("make", "trials.elf", "TARGET_ARCH=-DBOARD_BITS=16", works=False)


@pytest.mark.parametrize("file, old, new, cause", [
    ("FreeRTOSConfig.h", "ALLOCATION 1", "ALLOCATION 0", "needs configSUPPORT_STATIC"),
    ("FreeRTOSConfig.h", "#define configUSE_PRE", "#define configNUMBER_OF_CORES 2 //",
     "one core")])
def test_a_compare_that_cannot_work_does_not_build(project, file, old, new, cause):
    project.edit(file, old, new)
    assert cause in project.run("make", "tare-probe", "TARGET_ARCH=-DWITH_COMPARE", works=False)
