"""A vendored folder builds with the compiler alone."""
import subprocess

import pytest

from lab import PROGRAMS, tare

RTOS = PROGRAMS / "rtos"
FREERTOS = [RTOS / "freertos" / each
            for each in ("application", "standin", "standin/portable/GCC/STANDIN")]
CORTEX_M3 = "arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -ffreestanding"
PORTS = {  # The compiler, and the system's own headers.
    "avr": ("avr-gcc -mmcu=atmega2560 -DF_CPU=16000000UL", []),
    "nrf51": ("arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -ffreestanding", []),
    "riscv": ("riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -misa-spec=2.2 -ffreestanding",
              []),
    "posix": ("cc", []),
    "freertos": (CORTEX_M3, FREERTOS),
    "cmsis": (f"{CORTEX_M3} -DWITH_COMPARE", FREERTOS[:1]),
    "pico": (CORTEX_M3, [RTOS / "pico/standin"]),
    "stm32": (CORTEX_M3, [RTOS / "stm32/application", RTOS / "stm32/standin"])}
MAIN = """#include "tare_precise.h"
int main(void)
{
    tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    tare_precise_sleep(250);
    return 0;
}
"""


@pytest.mark.parametrize("port", PORTS)
def test_a_vendored_folder_builds(scratch, port):
    compiler, includes = PORTS[port]
    tare("vendor", port, "-o", scratch / "a folder")
    (scratch / "main.c").write_text(MAIN)
    whole = port in ("avr", "posix")  # The others need a system, or start-up code.
    done = subprocess.run(
        [*compiler.split(), "-std=gnu11", "-Os", "-Wall", "-Werror", "-Ia folder",
         *(f"-I{each}" for each in includes), *([] if whole else ["-r", "-nostdlib"]), "main.c",
         *scratch.glob("a folder/*.c"), "-o", "app"], cwd=scratch, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "U tare_" not in subprocess.check_output(["nm", "-u", scratch / "app"], text=True)
    if port == "posix":
        subprocess.run([scratch / "app"], check=True, timeout=60)


def test_a_port_that_is_not_there_is_named_with_those_that_are(scratch):
    for port in "zephyr", "../firmware":
        assert "avr, cmsis" in tare("vendor", port, "-o", scratch / "out", status=2).stderr
    assert not (scratch / "out").exists()
