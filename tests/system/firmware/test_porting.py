"""The example of docs/porting.md, and the probe's headers from C++."""
import subprocess

import pytest

from lab import PROGRAMS, ROOT
from rtos_builds import VIRT, Project

FIRMWARE, RTOS = ROOT / "firmware", PROGRAMS / "rtos"
RISCV = "riscv64-unknown-elf-g++ -march=rv32imac -mabi=ilp32 -ffreestanding"


@pytest.fixture
def example(scratch, daemon):
    return Project(scratch, daemon, ".", FIRMWARE / "example/another_service")


def build_probe(example):
    assert "warning" not in example.build_probe(FIRMWARE / "ports/riscv/toolchain.cmake")


def test_the_example_goes_from_late_to_on_time_with_its_port_in_cxx(example):
    with open(example.folder / "CMakeLists.txt", "a") as lists:
        lists.write("set_source_files_properties(port.c PROPERTIES COMPILE_OPTIONS -xc++)")
    build_probe(example)
    found = example.calibrate(VIRT, "build/probe")["usec"]
    assert found["precise"]["verification"]["early"] == 0

    example.run("cmake", "--build", "build")
    plain, adjusted, precise = map(int, example.output(VIRT, "build/app").split())
    assert 0 <= adjusted < plain and 0 <= precise < 20 < plain


@pytest.mark.parametrize("file, old, new, cause", [
    ("port.c", "watch_hz = COUNTER_HZ", "watch_hz = 11000000", "the rate that the port states"),
    ("port.c", "clock->sleep = adjust->sleep;", "clock->set = 0;", "tare_port_swap_adjust()"),
    ("tare_port.h", "(void)(clock), COUNTER)", "(void)(clock), 7U)", "stands still")])
def test_a_mistake_in_the_port_is_named(example, file, old, new, cause):
    example.edit(file, old, new)
    build_probe(example)
    example.daemon.tare("unit", "add", "unit", f"exec:{VIRT} {example.folder}/build/probe",
                        "--origin", "emulator")
    done = example.daemon.tare("calibrate", "unit", "--quick", status=None)
    assert done.returncode != 0 and cause in done.stderr


@pytest.mark.parametrize("compiler, folders", [
    (RISCV, "timer ports/bare ports/riscv"),
    (RISCV, "ports/nuttx"),
    ("arm-none-eabi-g++ -mcpu=cortex-m3 -ffreestanding -DWITH_COMPARE",
     "ports/cortex_m ports/freertos ports/freertos/probe")])
def test_the_headers_declare_c_functions_to_cxx(scratch, compiler, folders):
    includes = [FIRMWARE / name for name in f"wire probe precise {folders}".split()]
    if "nuttx" in folders:
        subprocess.run(["make", "-s", f"INCLUDE={scratch}", "headers"],
                       cwd=RTOS / "nuttx/standin/nuttx", check=True)
        includes.append(scratch)
    includes += [RTOS / "freertos" / name
                 for name in ("application", "standin", "standin/portable/GCC/STANDIN")]
    source = """#include "tare_probe.h"
        extern "C" void use(tare_port_clock clock) {
            tare_probe_feed(0); tare_port_put(0); tare_precise_sleep(1); tare_port_sleep(clock, 1);
        }"""
    assembly = subprocess.run(
        [*compiler.split(), "-std=c++11", "-O1", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
         "-fno-exceptions", *(f"-I{folder}" for folder in includes), "-S", "-o-", "-xc++", "-"],
        input=source, text=True, stdout=subprocess.PIPE, check=True).stdout
    assert "tare_probe_feed" in assembly and "_Z" not in assembly
