# The common end of a toolchain file, which has set TARE_CPU_FLAGS and TARE_MEMORY_MAP.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "${TARE_CPU_FLAGS} -ffreestanding -ffunction-sections -fdata-sections")
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-nostdlib -Wl,--gc-sections -T\"${TARE_MEMORY_MAP}\" -T\"${CMAKE_CURRENT_LIST_DIR}/sections.ld\"")
set(CMAKE_C_STANDARD_LIBRARIES_INIT -lgcc)
