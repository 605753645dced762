# gcc-riscv64-unknown-elf for RV32IMAC, with no C library. Link Tare::start_riscv.
set(CMAKE_SYSTEM_PROCESSOR riscv32)
set(CMAKE_C_COMPILER riscv64-unknown-elf-gcc)
# In version 2.2 the CSR instructions need no suffix to -march, which would find no libgcc.
set(TARE_CPU_FLAGS "-march=rv32imac -mabi=ilp32 -misa-spec=2.2")
set(TARE_MEMORY_MAP ${CMAKE_CURRENT_LIST_DIR}/memory.ld)
include(${CMAKE_CURRENT_LIST_DIR}/../runtime/freestanding.cmake)
