"""Builds a C program around conv/target.h, runs it, and gives the numbers that it prints."""
import subprocess
from pathlib import Path

import lab

INCLUDE = Path(__file__).with_name("conv")
COMPILERS = {
    "host": ["gcc", "-fsanitize=undefined", "-fno-sanitize-recover=all"],
    "avr": ["avr-gcc", "-mmcu=atmega2560"],
    "m0": ["arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb", "-ffreestanding", "-nostdlib",
           "-Wl,-e0,--section-start=.vectors=0,-Ttext=0x100"],
}
M0_NS_PER_INSTRUCTION = 1024
RUNNERS = {
    "host": [],
    "avr": [lab.SIM, "--mcu", "atmega2560", "--seconds", "60"],
    "m0": ["qemu-system-arm", "-M", "microbit", "-nic", "none", "-display", "none", "-icount",
           "shift=10,sleep=off", "-chardev", "stdio,id=out", "-semihosting-config",
           "enable=on,chardev=out", "-kernel"],
}


def run_on(target, source, folder, *flags):
    image = folder / f"{target}.elf"
    subprocess.run([*COMPILERS[target], "-Wall", "-Wextra", "-Werror", *flags, f"-I{INCLUDE}",
                    f"-I{folder}", "-xc", "-", "-lgcc", "-o", image],
                   input=f'#include "target.h"\n{source}', text=True, check=True)
    output = subprocess.run([*RUNNERS[target], image], stdin=subprocess.DEVNULL, check=True,
                            stdout=subprocess.PIPE, timeout=180).stdout
    return [int(word, 16) for word in output.split()]


def c_array(values):
    return "{" + ",".join(f"{value}ull" for value in values) + "}"
