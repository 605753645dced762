"""tare conv against the compiler's own 64-bit division, on simulated cores. The counts repeat."""
import random
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import lab
from conv_target import M0_NS_PER_INSTRUCTION, c_array, run_on

RATES_HZ = (32_768, 2_730_000, 48_000_000)
CALLS = 64
UPTIME_S = 30 * 86400
TARGETS = (("avr", "ATmega2560 under tare-sim, cycles", 1.0),
           ("m0", "Cortex-M0 under QEMU, instructions", M0_NS_PER_INSTRUCTION * 16 / 1000))

PROGRAM = """
#include "conv.h"
#define TIMED(name, type, inputs, expression) \\
    __attribute__((noinline, noclone)) static type name(type x) { return expression; } \\
    static void time_##name(void) { \\
        type (*volatile function)(type) = name; \\
        uint32_t total = 0; \\
        for (unsigned i = 0; i < sizeof inputs / sizeof *inputs; i++) { \\
            uint64_t input; \\
            LOAD(input, inputs[i]); \\
            volatile type x = (type)input; \\
            const stopwatch_t start = stopwatch(); \\
            x = function(x); \\
            total += (stopwatch_t)(stopwatch() - start); \\
        } \\
        put_hex(total); \\
    }
static STORED uint64_t long_spans[] = %(long)s, short_spans[] = %(short)s;
TIMED(idle64, uint64_t, long_spans, x)
TIMED(divided64, uint64_t, long_spans, (x * %(num)dull + %(round)dull) / %(den)dull)
TIMED(exact, uint64_t, long_spans, tare_%(name)s(x))
TIMED(idle32, uint32_t, short_spans, x)
TIMED(divided32, uint32_t, short_spans, (uint32_t)((x * %(num)dull + %(round)dull) / %(den)dull))
TIMED(brief, uint32_t, short_spans, tare_%(name)s_short(x))
static void run(void) {
    time_idle64(); time_divided64(); time_exact(); time_idle32(); time_divided32(); time_brief();
}
"""


def measure(target: str, hz: int, name: str, folder: Path, level: str) -> list[float]:
    """The mean cost of a call: division and the exact form, then division and the short form."""
    to_ticks = name == "ns_to_ticks"
    ratio = Fraction(hz, 10**9) if to_ticks else Fraction(10**9, hz)
    per_s = 10**9 if to_ticks else hz
    rng = random.Random(hz)
    lab.tare("conv", "--hz", hz, "-o", folder / "conv.h")
    totals = run_on(target, PROGRAM % {
        "long": c_array(rng.randrange(UPTIME_S * per_s) for _ in range(CALLS)),
        "short": c_array(rng.randrange(per_s) for _ in range(CALLS)),
        "num": ratio.numerator, "den": ratio.denominator, "name": name,
        "round": ratio.denominator - 1 if to_ticks else 0}, folder, level)
    return [(totals[i] - totals[i // 3 * 3]) / CALLS for i in (1, 2, 4, 5)]


def main() -> None:
    level = sys.argv[1] if sys.argv[1:] else "-Os"
    print(f"Mean of {CALLS} calls at {level}. Exact: up to 30 days; short: up to a second.\n"
          "The peer is one x * N / D in 64 bits, which can overflow; * marks a D that is a power\n"
          "of two, where the compiler does not divide at all.")
    with tempfile.TemporaryDirectory() as folder:
        for target, title, per_unit in TARGETS:
            print(f"\n{title}\n{'Hz':>10} {'':13}{'divide':>8}{'exact':>7}{'gain':>7}"
                  f"{'divide':>10}{'short':>7}{'gain':>7}")
            for hz in RATES_HZ:
                for name, den in (("ticks_to_ns", Fraction(10**9, hz).denominator),
                                  ("ns_to_ticks", Fraction(hz, 10**9).denominator)):
                    long_peer, exact, short_peer, short = (
                        cost / per_unit for cost in measure(target, hz, name, Path(folder), level))
                    print(f"{hz:>10} {name + ('' if den & den - 1 else '*'):13}{long_peer:8.0f}"
                          f"{exact:7.0f}{long_peer / exact:6.1f}x{short_peer:10.0f}{short:7.0f}"
                          f"{short_peer / short:6.1f}x")


main()
