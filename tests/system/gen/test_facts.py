"""The build integration sees every flag that can move the overhead, and no other."""
import subprocess

import pytest

from lab import BUILD, ROOT

SCRIPT = ROOT / "firmware/facts/tare-facts.sh"


def parse(text):
    return dict(line.split("=", 1) for line in text.splitlines())


def facts(*words):
    return parse(subprocess.check_output([SCRIPT, *words], text=True))


@pytest.mark.parametrize("flags, opt", [
    ("", "-O0"), ("-O", "-O1"), ("-O2 -g -Wall -Os -I. -DX=1", "-Os"),
    ("-flto=auto -fno-fat-lto-objects -O2", "-O2 -flto"), ("-flto -fno-lto", "-O0"),
    ("-mthumb -finline -fwrapv -fno-inline", "-O0 -fno-inline -fwrapv -mthumb"),
    ("-ffunction-sections -fdiagnostics-color=always -fmacro-prefix-map=/a/=b", "-O0"),
    ("--param a=1 --param=b=2 --param a=3", "-O0 --param=a=3 --param=b=2"),
    ("-Os -- -O2 -Wl,--gc-sections,--relax", "-Os -mrelax link:-O2"),
    ("-Os -flto -mmcu=a -- -O2 -Os -flto=4 -mmcu=a -fuse-ld=gold -Wl,-O1 -Xlinker -O1 -lm -fno-lto"
     " -flto", "-Os -flto"),
    ("-Os -- -flto -mcall-prologues --param a=1 -DF_CPU=8",
     "-Os link:--param=a=1 link:-DF_CPU=8 link:-flto link:-mcall-prologues")])
def test_flags_are_made_canonical(flags, opt):
    assert facts("--", "gcc", *flags.split())["opt"] == opt


def test_compiler_chip_and_stated_facts():
    version = subprocess.check_output(["avr-gcc", "-dumpversion"], text=True).strip()
    assert facts("os=mine", "opt=", "--", "env", "avr-gcc", "-mmcu=atmega328p", "-D",
                 "F_CPU=(16UL*1000000)") == {
        "compiler": "gcc", "compiler_version": version, "cpu_hz": "16000000", "mcu": "atmega328p",
        "os": "mine"}
    assert facts("--", "clang")["compiler"] == "clang"


@pytest.mark.parametrize("words, cause", [
    (["os", "--", "gcc"], "KEY=VALUE"), (["a=1\nb=2", "--", "gcc"], "control"),
    (["--", "false"], "compiler"), (["--", "gcc", "@missing"], "response file")])
def test_bad_input_is_named(words, cause):
    done = subprocess.run([SCRIPT, *words], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


@pytest.mark.parametrize("port, settings, fact", [
    ("posix", ["LDLIBS=-pthread", "CFLAGS=-O1"], b"opt=-O1\n"),
    ("nrf51", ["CC=arm-none-eabi-gcc", "CFLAGS=-mcpu=cortex-m0 -mthumb -ffreestanding -Os",
               "LDFLAGS=-nostdlib -T$(TARE_FIRMWARE)/ports/nrf51/memory.ld "
               "-T$(TARE_FIRMWARE)/ports/runtime/sections.ld", "LDLIBS=-lgcc"],
     b"mcu=cortex-m0\n")])
def test_make_builds_the_probe_of_other_ports(scratch, port, settings, fact):
    subprocess.run(["make", "-f", ROOT / "libclient/cmake/tare.mk", "tare-probe",
                    "TARE_BOARD=mine", f"TARE_PORT={port}", *settings], cwd=scratch, check=True)
    assert fact in (scratch / "build/tare/probe.elf").read_bytes()


def test_make_compiles_the_probe_with_its_link_flags(scratch):
    (scratch / "extra.c").write_text("#ifndef __OPTIMIZE__\n#error not optimised\n#endif\n")
    make = ["make", "-f", ROOT / "libclient/cmake/tare.mk", "tare-probe", "TARE_BOARD=mine",
            "TARE_PORT=posix", "LDLIBS=-pthread", "TARE_PROBE_EXTRA=extra.c"]
    faster, slower = (subprocess.run([*make, *flags], cwd=scratch, capture_output=True, text=True)
                      for flags in (["LDFLAGS=-O2"], ["CFLAGS=-O2", "LDFLAGS=-Os"]))
    assert b"opt=-O0 link:-O2\n" in (scratch / "build/tare/probe.elf").read_bytes()
    assert faster.returncode == 0 and "put them in CFLAGS too" in faster.stderr
    assert slower.returncode != 0 and "the same -O" in slower.stderr


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja Multi-Config"])
def test_cmake_flags_count_wherever_they_are_kept(scratch, generator):
    project = scratch / "with space"
    project.mkdir()
    (project / "main.c").write_text('#include <stdio.h>\n#include "tare_facts.h"\n'
                                    "int main(void) { fputs(TARE_BUILD_FACTS, stdout); }\n")
    (project / "CMakeLists.txt").write_text(r"""
        cmake_minimum_required(VERSION 3.20)
        project(x C)
        find_package(Tare REQUIRED)
        add_definitions(-DF_CPU=8000000 -fwrapv)
        add_compile_options(-fno-common)
        add_executable(app main.c)
        tare_probe_facts(app FACTS "os=a \"b\" \\ ??/")
        add_library(part INTERFACE)
        target_compile_options(part INTERFACE $<$<COMPILE_LANGUAGE:C>:-O1> $<$<CONFIG:Debug>:-O0>)
        target_link_options(part INTERFACE $<$<LINK_LANGUAGE:C>:-fno-ivopts>)
        target_link_options(app PRIVATE $<$<CONFIG:Release>:-O2> $<$<CONFIG:Debug>:-Og>
                            -Wl,-Map=$<TARGET_FILE:app>.map)
        string(APPEND CMAKE_EXE_LINKER_FLAGS_RELEASE " -fno-gcse -Wl,-z,now")
        target_link_libraries(app PRIVATE part -fno-dce m)
        set_target_properties(app PROPERTIES COMPILE_FLAGS -fno-builtin
                              INTERPROCEDURAL_OPTIMIZATION_RELEASE ON
                              RUNTIME_OUTPUT_DIRECTORY $<1:out>)
        string(APPEND CMAKE_C_FLAGS_RELEASE " -fno-inline -trigraphs")""")
    for words in (["-B", "b", "-G", generator, f"-DTare_DIR={BUILD}", "-DCMAKE_BUILD_TYPE=Release"],
                  ["--build", "b", "--config", "Release"]):
        subprocess.run(["cmake", *words], cwd=project, check=True)
    found = parse(subprocess.check_output([project / "b/out/app"], text=True))
    assert found["opt"] == ("-O1 -flto -fno-builtin -fno-common -fno-inline -fwrapv link:-O2 "
                            "link:-fno-dce link:-fno-gcse link:-fno-ivopts")
    assert (found["cpu_hz"], found["os"]) == ("8000000", 'a "b" \\ ??/')
