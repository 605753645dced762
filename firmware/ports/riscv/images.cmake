tare_image(riscv32-virt PORT riscv COMPILER riscv64-unknown-elf-gcc)
