"""Builds the example, and firmware like it, as a user would."""
import json
import subprocess
import sys

from lab import FIRMWARE, PROGRAMS, ROOT, SIM

sys.path.append(str(ROOT / "firmware/example"))
from arduino import BOOTLOADERS  # noqa: E402, F401
from pin import lateness_us, percentile, run_job  # noqa: E402, F401


def call(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_example(folder, target, flags, url, *options):
    call("cmake", "-S", ROOT / "firmware/example", "-B", folder, "-G", "Ninja",
         f"-DTare_DIR={FIRMWARE.parent}", f"-DTARE_URL={url}", "-DCMAKE_BUILD_TYPE=Release",
         f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/firmware/ports/avr/toolchain.cmake",
         f"-DCMAKE_C_FLAGS_RELEASE={flags} -Wall -Wextra -Werror", *options)
    call("cmake", "--build", folder, "--target", target)
    return folder / f"{target}.elf"


def compile_avr(image, *sources, flags="-Os", probe=False, precise=False, mcu="atmega2560"):
    """Without CMake, so without build facts. Headers beside the image are found."""
    firmware = ROOT / "firmware"
    sources = [*sources, firmware / "timer/tare_timer.c", firmware / "ports/avr/board.c"]
    if probe:
        sources += [*firmware.glob("wire/*.c"), *firmware.glob("probe/*.c"),
                    firmware / "ports/bare/port.c", firmware / "ports/avr/probe_load.c"]
    folders = [image.parent, *(firmware / x for x in ("timer", "wire", "probe", "ports/bare"))]
    if precise:
        sources += [*firmware.glob("precise/*.c"), firmware / "ports/avr/avr_timer.c"]
        folders += [firmware / x for x in ("precise", "ports/avr")]
    call("avr-gcc", f"-mmcu={mcu}", "-DF_CPU=16000000UL", f'-DTARE_BOARD="{mcu}"',
         "-std=gnu11", "-Wall", "-Wextra", "-Werror", "-ffunction-sections", "-fdata-sections",
         "-Wl,--gc-sections", *flags.split(), *(f"-I{folder}" for folder in folders), *sources,
         "-o", image)
    return image


LEARNT = {"LEAD_SET": 2**32 - 1, "LEAD_SLEEP": 2**32 - 1}
ABSURD = [{"LEAD_SET": 2**32 - 2, "LEAD_SLEEP": 2**32 - 2}, {"ADJUST": 65535},
          {"LEAD_SET": 3, "LEAD_SLEEP": 70000, "ADJUST": 150}]


def precise_lateness_us(folder, waits, seed, flags, mcu="atmega2560", **constants):
    """Of programs/avr/precise.c, by the kind of wait."""
    defines = {"WAITS": waits, "SEED": seed, "LEAD_SET": 0, "LEAD_SLEEP": 0, "ADJUST": 0,
               **constants}
    flags += "".join(f" -D{name}={value}U" for name, value in defines.items())
    image = compile_avr(folder / "precise.elf", PROGRAMS / "avr/precise.c", flags=flags,
                        precise=True, mcu=mcu)
    return lateness_us(SIM, image, mcu, seconds=60 + waits // 50)


def flash_and_ram_bytes(image):
    text, data, bss = map(int, call("avr-size", image).splitlines()[1].split()[:3])
    return text + data, data + bss


def probe_stating(image, facts, flags="-O0"):
    """A probe that says it is of this build. At -O0 it is slower than the stock one."""
    text = json.dumps("".join(f"{key}={value}\n" for key, value in facts.items()))
    (image.parent / "tare_facts.h").write_text(f"#define TARE_BUILD_FACTS {text}\n")
    return compile_avr(image, flags=flags, probe=True)
