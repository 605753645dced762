"""What the first release gave its users, which every later one must keep. Only add to this."""
import re
import subprocess
from pathlib import Path

import pytest

from conv_target import run_on
from lab import BUILD, ROOT, tare

FROZEN = Path(__file__).with_name("release1")
NAMES = {"HZ": 10**6, "ADJUST_SET": 18, "ADJUST_SLEEP": 36, "ADJUST_CLOCK_START": 0,
         "FLOOR_SET": 88, "FLOOR_SLEEP": 128, "CPU_HZ": 16_000_000}


def gen(*words, opt="-Os"):
    return tare("gen", "atmega2560", "--lock", FROZEN / "tare.lock", "--offline",
                "--allow=simulator", f"--fact=opt={opt}", *words).stdout


@pytest.mark.parametrize("form, line", [("c", "#define {} {}\n"), ("cmake", "set({} {})\n"),
                                        ("make", "{} := {}\n"), ("json", '"{}": {}')])
def test_a_version_1_lock_gives_the_same_names_and_values(form, line):
    text = gen("--format", form)
    for name, value in NAMES.items():
        assert line.format(f"TARE_USEC_{name}", value) in text


@pytest.mark.parametrize("words, line", [
    (["--lone"], "#define TARE_USEC_ADJUST_SET 21"),
    (["--uncalibrated"], "#define TARE_USEC_UNCALIBRATED 1"),
    (["--format=xenomai"], "CONFIG_XENO_OPT_TIMING_IRQLAT=18420"),
    (["--format=evl"], "CONFIG_EVL_LATENCY_USER=54496")])
def test_its_other_keys_keep_their_meaning(words, line):
    assert line in gen(*words).splitlines()


def test_its_guess_for_another_build_stays_a_guess():
    assert "NOT MEASURED" in gen("--allow=other-build", opt="-O2")


def test_code_written_for_its_headers_builds(scratch):
    calls = ""
    for prefix in "tare", "tare_usec":
        for name in "ticks_to_ns", "ticks_to_us", "ns_to_ticks", "us_to_ticks":
            short = f"{prefix}_{name}_short"
            calls += (f"put_hex({prefix}_{name}(1000000)); (void){short}({short.upper()}_MAX);"
                      f"(void){short.upper()}_ERROR;\n")
    source = (gen("--conv=measured") + tare("conv", "--hz", 32_768).stdout +
              f"TARE_USEC_ASSERT_CPU_HZ(16000000);\nstatic void run(void) {{ {calls} }}")
    assert run_on("host", source, scratch, "-DF_CPU=1", "-DTARE_IGNORE_F_CPU") == [
        30_517_578_125, 30_517_578, 33, 32_768, 999_880_890, 999_880, 1001, 1_000_120]


def test_libtare_keeps_its_functions_their_types_and_its_numbers():
    frozen = FROZEN / "libtare.inc"
    subprocess.run(["gcc", "-xc", "-std=c11", "-Werror", "-fsyntax-only", "-include",
                    ROOT / "libclient/include/tare.h", frozen], check=True)
    exported = subprocess.check_output(["nm", "-D", "--defined-only", BUILD / "lib/libtare.so.1"],
                                       text=True).split()
    functions = set(re.findall(r"^(?!typedef).*\b(tare_\w+)\(", frozen.read_text(), re.M))
    assert len(functions) >= 87 and functions - set(exported) == set()
