# As much of Zephyr's build as the module uses. There is no Kconfig: prj.conf and -D say it all.
set(ZEPHYR_BASE ${CMAKE_CURRENT_LIST_DIR})
set(APPLICATION_SOURCE_DIR ${CMAKE_SOURCE_DIR})
set(KERNEL_VERSION_STRING 0.1)
set(BOARD virt)
set(generated ${CMAKE_BINARY_DIR}/generated)
include(${ZEPHYR_BASE}/headers.cmake)

add_library(zephyr_interface INTERFACE)
target_include_directories(zephyr_interface INTERFACE ${generated} ${ZEPHYR_BASE})
target_compile_options(zephyr_interface INTERFACE -O2 -Wall -Wextra -Wshadow -Werror)
add_custom_target(zephyr_generated_headers)

macro(zephyr_library_named name)
  add_library(${name} STATIC ${ARGN})
  target_link_libraries(${name} PUBLIC zephyr_interface)
endmacro()
macro(zephyr_include_directories)
  target_include_directories(zephyr_interface INTERFACE ${ARGN})
endmacro()
macro(zephyr_link_libraries)
  target_link_libraries(zephyr_interface INTERFACE ${ARGN})
endmacro()
macro(dt_chosen variable)
  set(${variable} /soc/timer@0)
endmacro()

zephyr_library_named(app)
zephyr_library_named(drivers__timer ${ZEPHYR_BASE}/drivers.c)
add_subdirectory(${ZEPHYR_EXTRA_MODULES} tare)

add_executable(zephyr ${ZEPHYR_BASE}/kernel/sched.c)
target_link_libraries(zephyr Tare::start_riscv -Wl,--whole-archive app tare drivers__timer
                      -Wl,--no-whole-archive)
