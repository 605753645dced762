"""tare conv, against Python's integers."""
import random
import re
import subprocess

import pytest

from conv_target import COMPILERS, c_array, run_on
from lab import tare

U32, U64 = 2**32 - 1, 2**64 - 1
NAMED_HZ = [1, 3, 1024, 32_768, 250_000, 10**6, 2_730_000, 16 * 10**6, 10**9, 2**30 - 1, 2**30 + 1,
            2**31, 5**9 * 2047, 4 * 10**9, U32 - 4, U32]


def rates(seed, count):
    rng = random.Random(seed)
    return [rng.randint(1, 2**rng.randint(1, 32) - 1) for _ in range(count)]


def directions(hz):
    for unit, per_s in ("ns", 10**9), ("us", 10**6):
        yield f"ticks_to_{unit}", per_s, hz, False
        yield f"{unit}_to_ticks", hz, per_s, True


def exact(x, num, den, up):
    return (x * num + (den - 1 if up else 0)) // den


def inputs(rng, num, den, most, count):
    """Both sides of every carry, of whole results and of saturation, and values of any length."""
    edges = [0, den, 2**16, 2**31, 2**32, 2**63, most, most // den * den, (most + 1) * den // num,
             2**32 * den // num]
    edges += [rng.randint(0, most) // den * den for _ in range(count // 8)]
    values = {edge + step for edge in edges for step in (-1, 0, 1)}
    values |= {rng.getrandbits(rng.randint(1, most.bit_length())) for _ in range(count // 2)}
    values |= {rng.randint(0, min(most, most * den // num)) for _ in range(count // 2)}
    return sorted(value for value in values if 0 <= value <= most)


def stated(header, name):
    return int(re.search(rf"#define {name.upper()} (\d+)u", header)[1])


def check_on(target, all_hz, count, folder, *flags):
    rng, source, calls, expected = random.Random(1), [], [], []
    for index, hz in enumerate(all_hz):
        header = tare("conv", "--hz", hz, "--prefix", f"c{index}").stdout
        source.append(header)
        for name, num, den, up in directions(hz):
            name = f"c{index}_{name}"
            limit, error = (stated(header, f"{name}_short_{key}") for key in ("max", "error"))
            assert error <= 1
            assert limit == U32 or exact(limit + 1, num, den, up) + error > U32, "too short"
            for function, most, kind in (name, U64, "uint64_t"), (f"{name}_short", U32, "uint32_t"):
                values = inputs(rng, num, den, most, count)
                source.append(f"static STORED {kind} {function}_in[] = {c_array(values)};\n"
                              f"__attribute__((noinline)) static void try_{function}(void) {{\n"
                              f"for (unsigned i = 0; i < {len(values)}; i++) {{ {kind} x;\n"
                              f"LOAD(x, {function}_in[i]); put_hex({function}(x)); }} }}")
                calls.append(f"try_{function}();")
                for x in values:
                    low = high = min(exact(x, num, den, up), most)
                    if most == U32 and x > limit:
                        low = high = U32
                    elif most == U32:
                        low, high = (low, low + error) if up else (low - error, low)
                    expected.append((low, high, hz, function, x))
    source.append(f"static void run(void) {{ {' '.join(calls)} }}")
    results = run_on(target, "\n".join(source), folder, *flags)
    assert len(results) == len(expected)
    wrong = [(got, *case) for got, case in zip(results, expected) if not case[0] <= got <= case[1]]
    assert not wrong[:5]


def test_conversions_equal_big_integers_on_the_host(scratch):
    check_on("host", NAMED_HZ + rates(1, 25), 200, scratch, "-Og")


def test_plain_division_gives_the_same(scratch):
    check_on("host", [1, 32_768, 2_730_000, U32], 100, scratch, "-Og", "-DTARE_CONV_DIVIDE")


@pytest.mark.parametrize("target, level, all_hz", [
    ("avr", "-Os", [32_768, 2_730_000, U32 - 4, *rates(2, 3)]),
    ("avr", "-O2", [1, 16 * 10**6, 5**9 * 2047, *rates(3, 1)]),
    ("avr", "-O0", [2_730_000]),
    ("avr", "-Og", [U32]),
    ("m0", "-Os", [1, 32_768, 2_730_000, U32 - 4, *rates(4, 3)]),
    ("m0", "-O2", [32_768, 2**31, 5**9 * 2047])])
def test_conversions_equal_big_integers_on_a_target(scratch, target, level, all_hz):
    check_on(target, all_hz, 64, scratch, level)


@pytest.mark.parametrize("target", ["avr", "m0"])
def test_only_the_macro_brings_in_a_division(target):
    source = tare("conv", "--hz", 2_730_000).stdout + "".join(
        f"uint64_t {name}(uint64_t x) {{ return tare_{name}(x) + tare_{name}_short(x); }}\n"
        for name, *_ in directions(1))

    def divides(*flags):
        assembly = subprocess.run([*COMPILERS[target], *flags, "-S", "-xc", "-", "-o", "-"],
                                  input=source, text=True, check=True, capture_output=True).stdout
        return bool(re.search(r"__\w*(div|mod)", assembly))
    assert not divides("-Os") and not divides("-O0")
    assert divides("-Os", "-DTARE_CONV_DIVIDE")


@pytest.mark.parametrize("compiler", [
    "gcc -xc -std=c99", "clang -xc -std=c99", "g++ -xc++ -std=c++11",
    "avr-gcc -mmcu=atmega328p -xc -std=c99", "avr-g++ -mmcu=atmega328p -xc++ -std=c++11",
    "avr-gcc -mmcu=attiny85 -xc -std=c99"])
def test_the_header_is_clean_c_and_cpp(scratch, compiler):
    tare("conv", "--hz", 2_730_000, "-o", scratch / "conv.h")
    subprocess.run([*compiler.split(), "-Os", "-Wall", "-Wextra", "-pedantic", "-Wconversion",
                    "-Wshadow", "-Wundef", "-Werror", "-c", "-", "-o", "a.o"], cwd=scratch,
                   check=True, text=True, input='#include "conv.h"\n#include "conv.h"\n'
                   "uint64_t f(uint64_t x) { return tare_ns_to_ticks(tare_ticks_to_us(x)); }\n")


@pytest.mark.parametrize("words, cause", [
    ([], "--hz"), (["--hz", 0], "--hz"), (["--hz", 2**32], "--hz"), (["--hz", "1.5"], "--hz"),
    (["--hz", 1, "--prefix", "a-b"], "prefix"), (["--hz", 1, "--prefix", ""], "prefix")])
def test_a_wrong_call_is_named(scratch, words, cause):
    assert cause in tare("conv", *words, "-o", scratch / "conv.h", status=2).stderr
    assert not list(scratch.iterdir())
