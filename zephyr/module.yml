# Makes a checkout a Zephyr module, for a west manifest. See docs/zephyr.md.
name: tare
build:
  cmake: firmware/ports/zephyr
  kconfig: firmware/ports/zephyr/Kconfig
