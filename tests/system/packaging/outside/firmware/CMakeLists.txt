# A user's firmware project. The tests build a copy of it against an installation.
cmake_minimum_required(VERSION 3.20)
project(app C)
find_package(Tare 0.1 REQUIRED)

set(LEVEL -Os CACHE STRING "How to optimise")
add_executable(app main.c)
target_link_libraries(app PRIVATE Tare::port_avr)
tare_bake(app BOARD mega CLOCK usec LOCK tare.lock ALLOW simulator FACTS "modules=a b")
tare_add_probe(probe FOR app)
target_compile_options(app PRIVATE ${LEVEL} -Wall -Wextra -Werror)
