# A user's program that links libtare and libtare-precise.
cmake_minimum_required(VERSION 3.20)
project(client C)
find_package(Tare REQUIRED)

foreach(library client client_static)
  add_executable(${library} ${SOURCE})
endforeach()
target_link_libraries(client PRIVATE Tare::client Tare::precise_shared)
target_link_libraries(client_static PRIVATE Tare::client_static Tare::precise_static)
