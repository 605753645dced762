"""The bootloaders that an Arduino Mega and an Uno come with, from Debian's arduino-core-avr."""
from pathlib import Path

FOLDER = Path("/usr/share/arduino/hardware/arduino/avr/bootloaders")
BOOTLOADERS = {"atmega2560": FOLDER / "stk500v2/stk500boot_v2_mega2560.hex",
               "atmega328p": Path(__file__).resolve().parents[2] / "build/firmware/optiboot.hex"}
