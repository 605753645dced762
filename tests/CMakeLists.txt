# tare_test_of(<test> <subject>) links a test to a folder's library, and lets it see what that sees.
function(tare_test_of test subject)
  target_include_directories(${test} PRIVATE $<TARGET_PROPERTY:${subject},INCLUDE_DIRECTORIES>)
  target_link_libraries(${test} PRIVATE ${subject})
endfunction()

if(TARE_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_library(tare_unit STATIC unit/chance.c)
target_include_directories(tare_unit PUBLIC unit)
target_link_libraries(tare_unit PUBLIC PkgConfig::CMOCKA m)

# tare_unit_tests(<subject> [<target>...]) makes a cmocka program of each test_*.c in the calling
# folder. The folder's other C files are helpers, linked into each.
function(tare_unit_tests subject)
  get_filename_component(area ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB tests CONFIGURE_DEPENDS test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS *.c)
  list(REMOVE_ITEM helpers ${tests})
  foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${area}_${name} ${source} ${helpers})
    tare_test_of(${area}_${name} ${subject})
    target_link_libraries(${area}_${name} PRIVATE tare_unit ${ARGN})
    add_test(NAME ${area}/${name} COMMAND ${area}_${name})
  endforeach()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS unit/*/CMakeLists.txt system/*/*/CMakeLists.txt
     bench/*/CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
