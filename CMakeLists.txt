cmake_minimum_required(VERSION 3.20)
project(tare VERSION 0.1.0 LANGUAGES C DESCRIPTION "Timer calibration service")

option(TARE_WERROR "Treat warnings as errors" OFF)
option(TARE_SANITIZE "Build with ASan and UBSan" OFF)
option(TARE_TESTS "Build the tests and benchmarks" OFF)
option(TARE_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(TARE_FIRMWARE "Build a probe for each cross compiler that is installed" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)

add_compile_definitions(_GNU_SOURCE TARE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-braces
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(TARE_WERROR)
  add_compile_options(-Werror)
endif()
if(TARE_SANITIZE OR TARE_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(TARE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# tare_folder(<target> [USES <target>...]) makes the calling folder a library. It sees its own
# subfolders and the top of each folder in USES, and no more: an include against the layering, or
# of another folder's private header, fails to compile.
function(tare_folder target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  list(TRANSFORM sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE subfolders)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC . PRIVATE ${subfolders})
  target_link_libraries(${target} PRIVATE ${arg_USES})
endfunction()

if(TARE_FUZZ)
  set(only_on_demand EXCLUDE_FROM_ALL)
endif()
foreach(folder firmware/wire schema daemon/base daemon/stats daemon/json daemon/profile
        daemon/method daemon/import daemon/dialect daemon/recipe daemon/store daemon/link
        daemon/queue daemon/web daemon/api daemon firmware libclient docs)
  add_subdirectory(${folder} ${only_on_demand})
endforeach()
if(TARE_TESTS OR TARE_FUZZ)
  enable_testing()
  add_subdirectory(tests)
endif()
