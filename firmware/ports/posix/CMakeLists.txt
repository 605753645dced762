# libtare-precise: precise waits for the host, with nothing but libc.
cmake_path(SET core NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../precise)
file(GLOB core_sources CONFIGURE_DEPENDS ${core}/*.c)
add_library(tare_precise_shared SHARED)
add_library(tare_precise_static STATIC)
set_target_properties(tare_precise_shared PROPERTIES SOVERSION 2 VERSION 2.0.0)
# Looking a symbol up at its first call would make that wait late.
target_link_options(tare_precise_shared PRIVATE LINKER:-z,now LINKER:-Bsymbolic
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# So would allocating a thread's lead at its first use.
target_compile_options(tare_precise_shared PRIVATE -ftls-model=initial-exec)

# In a folder of their own: a probe for any system would find them, and take them for its binding.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/tare-precise)
foreach(name precise_shared precise_static)
  add_library(Tare::${name} ALIAS tare_${name})
  target_sources(tare_${name} PRIVATE ${core_sources} binding.c)
  target_include_directories(tare_${name} PUBLIC $<INSTALL_INTERFACE:${headers}>
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                             $<BUILD_INTERFACE:${core}>)
  set_target_properties(tare_${name} PROPERTIES OUTPUT_NAME tare-precise EXPORT_NAME ${name}
                        POSITION_INDEPENDENT_CODE ON
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  install(TARGETS tare_${name} EXPORT TareClientTargets)
endforeach()
install(FILES ${core}/tare_precise.h ${core}/tare_instant.h tare_precise_port.h DESTINATION ${headers})
