"""Precise waits on bare metal, judged by the simulator's pin."""
import re

import pytest

from avr_builds import (ABSURD, LEARNT, build_example, call, compile_avr, flash_and_ram_bytes,
                        lateness_us, percentile, precise_lateness_us)
from lab import ROOT, SIM, probe_image, sim_link


def measured_leads(daemon, image=None, mcu="atmega2560"):
    daemon.tare("unit", "add", "board", sim_link(image, mcu), "--origin", "simulator")
    lead = daemon.run("board", quick=True)["results"][0]["precise"]["lead"]
    return {"LEAD_SET": lead["set"], "LEAD_SLEEP": lead["sleep"]}


@pytest.mark.parametrize("flags", ["-O0", "-Os", "-O2 -flto"])
def test_no_constant_makes_a_precise_wait_early(scratch, flags):
    for seed, constants in enumerate([{}, LEARNT, *ABSURD], 1):
        late = precise_lateness_us(scratch, 700, seed, flags, **constants)
        assert len(late) >= 7
        assert min(values[0] for values in late.values()) >= 0


def test_the_measured_leads_are_on_time(daemon, scratch):
    late = precise_lateness_us(scratch, 4000, 1, "-Os", **measured_leads(daemon))
    assert min(values[0] for values in late.values()) >= 0
    for kind in ("set", "sleep"):
        assert percentile(late[kind], 50) <= 2.6 and percentile(late[kind], 99) <= 3.2
    for kind in ("short-sleep", "overlap-set", "overlap-sleep", "nested", "long", "masked"):
        assert percentile(late[kind], 50) <= 3


def test_an_uno_is_within_two_ticks_on_the_services_own_counter(daemon, scratch):
    leads = measured_leads(daemon, mcu="atmega328p")
    late = precise_lateness_us(scratch, 1500, 1, "-Os", mcu="atmega328p", **leads)
    assert min(values[0] for values in late.values()) >= 0
    assert percentile(late["sleep"], 50) <= 8 and percentile(late["set"], 50) <= 8


def test_a_build_bakes_its_leads_and_the_pin_checks_them(daemon, scratch):
    probe, vcd = build_example(scratch / "build", "probe", "-Os", daemon.url), scratch / "pins.vcd"
    daemon.tare("unit", "add", "mega", f"{sim_link(probe)} --vcd {vcd}", "--origin", "simulator")
    daemon.tare("calibrate", "mega", "--quick")
    own = daemon.tare_json("profile", "atmega2560")["precise"]
    daemon.tare("verify", "mega", "--capture", vcd)
    pin = daemon.tare_json("profile", "atmega2560")["precise"]
    assert pin["tried"] and pin["lead"] == own["lead"]
    assert pin["verification"] == {"samples": 600, "early": 0}
    late = lateness_us(SIM, build_example(scratch / "build", "precise", "-Os", daemon.url))
    for kind in ("set", "sleep"):
        assert 0 <= late[kind][0] and percentile(late[kind], 99) <= 4
        assert 0 <= pin["lateness_ns"][kind]["p50"] <= 4000


def test_a_probe_without_precise_waits_still_gives_leads(daemon, scratch):
    probe = compile_avr(scratch / "probe.elf", probe=True)
    leads = measured_leads(daemon, probe)
    assert not daemon.get("/v1/boards/atmega2560/clocks/usec/profile")["precise"]["tried"]
    assert percentile(precise_lateness_us(scratch, 500, 1, "-Os", **leads)["sleep"], 99) <= 4


def test_sleeps_sets_and_cancels_stay_small(scratch):
    def flash_bytes(calls):
        (scratch / "main.c").write_text(f"""#include "tare_precise.h"
            static struct tare_timer plain;
            struct tare_precise_timer timer;
            int main(void) {{
                tare_board_init();
                tare_timer_set(tare_board_clock(0, 0), &plain, 1);
                tare_timer_cancel(tare_board_clock(0, 0), &plain);
                tare_sleep(tare_board_clock(0, 0), 1);
                {calls}
            }}""")
        return flash_and_ram_bytes(
            compile_avr(scratch / "size.elf", scratch / "main.c", precise=True))[0]
    added = flash_bytes("tare_precise_init(1, 1); tare_precise_sleep(1);"
                        "tare_precise_set(&timer, 1, 0, 0); tare_precise_cancel(&timer);")
    assert 500 < added - flash_bytes("") <= 2800
    assert flash_and_ram_bytes(probe_image("atmega328p"))[0] < 32256


def test_the_pin_does_not_take_a_callbacks_prologue_for_overhead(daemon, scratch):
    flags = "-O0 -mcall-prologues"
    probe, vcd = build_example(scratch / "build", "probe", flags, daemon.url), scratch / "pins.vcd"
    daemon.tare("unit", "add", "mega", f"{sim_link(probe)} --vcd {vcd}", "--origin", "simulator")
    daemon.tare("calibrate", "mega", "--quick")
    daemon.tare("verify", "mega", "--capture", vcd)
    overhead_us = daemon.tare_json("profile", "atmega2560")["overhead_ns"]["irq"] / 1000
    (scratch / "tare_constants.h").write_text(
        "#define TARE_USEC_ADJUST_SET 0\n#define TARE_USEC_ADJUST_SLEEP 0\n")
    source = (ROOT / "firmware/example/example.c").read_text().replace(
        "static void on_timer(void *unused)",
        'static void __attribute__((optimize("Os"))) on_timer(void *unused)')
    (scratch / "example.c").write_text(source)  # The pin falls at the callback's first instruction.
    image = compile_avr(scratch / "example.elf", scratch / "example.c", flags=flags)
    assert overhead_us - 0.2 <= lateness_us(SIM, image)["set"][0]


def test_every_macro_that_meets_a_users_code_has_our_prefix():
    theirs = {"_GNU_SOURCE", "_POSIX_C_SOURCE", "tone", "ServoPin_t"}
    sources = [path for folder in ("wire", "timer", "probe", "precise", "ports")
               for path in (ROOT / "firmware" / folder).rglob("*.[ch]")
               if "neutral" not in path.parts]  # That one overrides RIOT's own.
    assert not {f"{path.name}: {name}" for path in sources
                for name in re.findall(r"^# *define +(\w+)", path.read_text(), re.M)
                if not name.lower().startswith("tare_") and name not in theirs}


@pytest.mark.parametrize("compiler", ["arm-none-eabi-gcc -march=armv6 -marm",
                                      "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32"])
def test_the_posix_core_needs_no_libatomic(scratch, compiler):
    (scratch / "pthread.h").write_text("void pthread_testcancel(void);\n")
    assembly = "".join(
        call(*compiler.split(), "-O2", "-ffreestanding", f"-I{scratch}", "-S", "-o-",
             f"-I{ROOT}/firmware/ports/posix", source)
        for source in (ROOT / "firmware/precise").glob("*.c"))
    assert "tare_spun_counts" in assembly and "__atomic_" not in assembly
