# Configure with tare's ports/riscv/toolchain.cmake.
cmake_minimum_required(VERSION 3.20)
project(another_service C)
find_package(Tare REQUIRED)

add_executable(app main.c service.c)
target_compile_options(app PRIVATE -Os -Wall -Wextra)
target_include_directories(app PRIVATE .)
target_link_libraries(app PRIVATE Tare::start_riscv Tare::precise)

tare_bake(app BOARD virt ALLOW emulator FACTS os=another_service)
tare_add_probe(probe FOR app SOURCES port.c service.c)
