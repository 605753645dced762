name: tare
build:
  cmake: .
  kconfig: Kconfig
