# A user's program that links libtare.
cmake_minimum_required(VERSION 3.20)
project(client C)
find_package(Tare REQUIRED)

foreach(library client client_static)
  add_executable(${library} ${SOURCE})
  target_link_libraries(${library} PRIVATE Tare::${library})
endforeach()
