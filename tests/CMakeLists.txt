if(TARE_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# tare_unit_tests(<target>...) makes a cmocka program of each test_*.c in the calling folder.
# The folder's other C files are helpers, linked into each.
function(tare_unit_tests)
  get_filename_component(area ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB tests CONFIGURE_DEPENDS test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS *.c)
  list(REMOVE_ITEM helpers ${tests})
  foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${area}_${name} ${source} ${helpers})
    target_include_directories(${area}_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
    target_link_libraries(${area}_${name} PRIVATE PkgConfig::CMOCKA ${ARGN})
    add_test(NAME ${area}/${name} COMMAND ${area}_${name})
  endforeach()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS unit/*/CMakeLists.txt system/*/CMakeLists.txt
     bench/*/CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
