"""tare-sim as a program."""
import os
import select
import signal
import subprocess

import pytest

from avr_builds import BOOTLOADERS, call
from lab import SIM, probe_image, wait_for

BOOT = b"@tare 1 0 0 boot *F930\n"


def sim(*words):
    return subprocess.run([SIM, *words], stdin=subprocess.DEVNULL, capture_output=True, timeout=60)


def test_the_console_holds_the_boards_words_alone():
    done = sim("--mcu", "atmega2560", probe_image())
    assert (done.returncode, done.stdout, done.stderr) == (0, BOOT, b"")


@pytest.mark.parametrize("mcu, content, status, cause", [
    ("z80", None, 2, "no such chip"),
    ("atmega328p", None, 1, "another chip"),
    ("atmega2560", lambda image: b"", 1, "not an ELF"),
    ("atmega2560", lambda image: image[:3000], 1, "cut short"),
    ("atmega2560", lambda image: SIM.read_bytes(), 1, "not built for an AVR"),
])
def test_a_wrong_image_is_named(scratch, mcu, content, status, cause):
    image = probe_image().read_bytes()
    (scratch / "image").write_bytes(content(image) if content else image)
    done = sim("--mcu", mcu, scratch / "image")
    assert done.returncode == status
    assert cause in done.stderr.decode()


@pytest.mark.parametrize("mcu, path, cause", [
    ("atmega328p", BOOTLOADERS["atmega2560"], "check --mcu"),
    ("atmega2560", BOOTLOADERS["atmega328p"], "check --mcu"),
    ("atmega2560", probe_image().with_suffix(".hex"), "not a bootloader"),
    ("atmega2560", probe_image(), "not an Intel HEX"),
    ("atmega2560", "absent.hex", "No such file"),
])
def test_a_wrong_bootloader_is_named(mcu, path, cause):
    done = sim("--mcu", mcu, "--bootloader", path)
    assert done.returncode == 1 and cause in done.stderr.decode()


def test_firmware_may_turn_the_bootloaders_uart_off_and_on(scratch):
    (scratch / "main.c").write_text("""
        #include <avr/io.h>
        int main(void) {
            UCSR0B = 0;
            UCSR0B = _BV(TXEN0);
            loop_until_bit_is_set(UCSR0A, UDRE0);
            UDR0 = '!';
        }""")
    call("avr-gcc", "-mmcu=atmega2560", scratch / "main.c", "-o", scratch / "image")
    assert sim("--mcu", "atmega2560", scratch / "image", "--bootloader", BOOTLOADERS["atmega2560"],
               "--seconds", "1").stdout == b"!"


def test_a_file_is_not_replaced_by_the_link(scratch):
    (scratch / "tty").write_text("mine")
    assert sim("--mcu", "atmega2560", probe_image(), "--pty", scratch / "tty").returncode == 1
    assert (scratch / "tty").read_text() == "mine"


def test_a_signal_resets_the_board_and_the_link_goes_with_it(scratch, spawn):
    link = scratch / "tty"
    process = spawn(SIM, "--mcu", "atmega2560", probe_image(), "--pty", link)
    wait_for(link.exists, "the pty")
    port = os.open(link, os.O_RDWR | os.O_NOCTTY)
    for _ in range(2):
        heard = b""
        while heard != BOOT:
            assert select.select([port], [], [], 60)[0]
            heard += os.read(port, len(BOOT) - len(heard))
        process.send_signal(signal.SIGUSR1)
    os.close(port)
    process.terminate()
    assert process.wait(60) == 0
    assert not link.is_symlink()
