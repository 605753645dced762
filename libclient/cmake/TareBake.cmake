# Baking constants and adding a probe. find_package(Tare) includes this, after TareFacts.cmake.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20)

option(TARE_UNCALIBRATED "For a board with no profile yet: bake no adjusts, and learnt leads" OFF)
option(TARE_OFFLINE "Take constants from the lock file alone" OFF)
set(TARE_URL "" CACHE STRING "The daemon; if empty, as the environment says at build time")

# tare_bake(<target> BOARD <board> [CLOCK <clock>...] [LOCK <file>] [OFFLINE] [ALLOW <what>...]
#           [FACTS <key>=<value>...] [TIMER_CODE <source or library>...] [LONE] [LEADS_ONLY]
#           [COVER p50|p90|p99|max] [CONV nominal|measured] [HEADER <name>])
#
# Lets <target> include "tare_constants.h", with the constants measured for its own build. With
# LOCK, the targets tare_update and tare_check refresh and check what is pinned.
function(tare_bake target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OFFLINE;LONE;LEADS_ONLY" "BOARD;LOCK;COVER;CONV;HEADER"
                        "CLOCK;ALLOW;FACTS;TIMER_CODE")
  _tare_check_call(tare_bake ${target})
  if("${arg_BOARD}" STREQUAL "")
    message(FATAL_ERROR "tare_bake: BOARD is missing")
  elseif(TARGET ${target}_tare_bake)
    message(FATAL_ERROR "tare_bake: ${target} is baked already; name all its clocks after CLOCK")
  elseif(NOT arg_HEADER)
    set(arg_HEADER tare_constants.h)
  endif()
  set_property(TARGET ${target} PROPERTY TARE_BOARD ${arg_BOARD})
  tare_facts(${target} FOLDER folder FACTS ${arg_FACTS} TIMER_CODE ${arg_TIMER_CODE})

  set(tare Tare::tare $<$<BOOL:${TARE_URL}>:--url=${TARE_URL}>)
  set(header "${folder}/include/${arg_HEADER}")
  list(TRANSFORM arg_CLOCK PREPEND --clock=)
  list(TRANSFORM arg_ALLOW PREPEND --allow=)
  set(gen ${tare} gen ${arg_BOARD} --format c -o "${header}" --facts "${folder}/facts.txt"
          ${arg_CLOCK} ${arg_ALLOW} $<$<BOOL:${arg_LONE}>:--lone>
          $<$<BOOL:${arg_LEADS_ONLY}>:--leads-only> $<$<BOOL:${arg_COVER}>:--cover=${arg_COVER}>
          $<$<BOOL:${arg_CONV}>:--conv=${arg_CONV}>)
  if(arg_LOCK)
    get_filename_component(lock "${arg_LOCK}" ABSOLUTE)
    list(APPEND gen --lock "${lock}")
    _tare_add_step(${target} update ${gen} --update)
    _tare_add_step(${target} check ${tare} check --lock "${lock}")
  endif()

  # It runs at every build, as only the daemon knows of a new profile. An unchanged header keeps
  # its time, so nothing is compiled again.
  add_custom_target(${target}_tare_bake
    COMMAND ${gen} $<$<BOOL:${TARE_UNCALIBRATED}>:--uncalibrated>
            $<$<OR:$<BOOL:${arg_OFFLINE}>,$<BOOL:${TARE_OFFLINE}>>:--offline>
    BYPRODUCTS "${header}"
    COMMENT "Baking the timer constants of ${arg_BOARD} into ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_dependencies(${target}_tare_bake ${target}_tare_facts)
  add_dependencies(${target} ${target}_tare_bake)
  target_include_directories(${target} PRIVATE "${folder}/include")
endfunction()

# tare_add_probe(<name> FOR <target> [BOARD <board>] [PORT <port>] [SOURCES <file>...])
#
# Adds the probe as a program with the flags, libraries and facts of <target>. It needs no profile.
# BOARD defaults to that of tare_bake(), and PORT to the Tare::port_<port> that <target> links.
# SOURCES are what else it takes to run on the board: start-up code, or a port of your own.
function(tare_add_probe name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOR;BOARD;PORT" SOURCES)
  if(NOT arg_FOR)
    message(FATAL_ERROR "tare_add_probe: FOR <target> is missing")
  endif()
  _tare_check_call(tare_add_probe ${arg_FOR})
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES TARE_BOARD "${arg_BOARD}" TARE_PORT "${arg_PORT}"
                        TARE_PROBE_FOR ${arg_FOR})
  _tare_sources(sources ${name})
  set_property(DIRECTORY APPEND PROPERTY TARE_PROBE_SOURCES ${sources})
  foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES TARE_FACTS)
    set_property(TARGET ${name} PROPERTY ${property} "$<TARGET_PROPERTY:${arg_FOR},${property}>")
  endforeach()
  _tare_defer(_tare_finish_probe ${name} ${arg_FOR})
  tare_facts(${name} FOLDER folder)
  target_include_directories(${name} BEFORE PRIVATE "${folder}")
  _tare_stamp(${name})
endfunction()

function(_tare_finish_probe name target)
  set(configs ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  list(TRANSFORM configs TOUPPER)
  list(TRANSFORM configs PREPEND LINK_FLAGS_)
  _tare_copy_code_properties(${target} ${name} LINK_FLAGS ${configs} LINK_DEPENDS SUFFIX)
  foreach(property LINK_OPTIONS LINK_DIRECTORIES LINK_LIBRARIES)
    get_property(value TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${name} APPEND PROPERTY ${property} ${value})
  endforeach()

  get_property(board TARGET ${name} PROPERTY TARE_BOARD)
  if("${board}" STREQUAL "")
    get_property(board TARGET ${target} PROPERTY TARE_BOARD)
  endif()
  if(NOT board MATCHES "^[A-Za-z0-9][A-Za-z0-9_.-]*$")
    message(FATAL_ERROR "tare_add_probe: give ${name} a BOARD of letters, digits, '_', '-' and '.'")
  endif()
  target_compile_definitions(${name} PRIVATE TARE_BOARD="${board}")

  get_property(port TARGET ${name} PROPERTY TARE_PORT)
  get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
  if(NOT port AND libraries MATCHES "Tare::port_([a-z0-9_]+)")
    set(port ${CMAKE_MATCH_1})
  elseif(NOT port AND "Tare::board" IN_LIST libraries)
    set(port bare)
  endif()
  if(NOT port)
    set(core Tare::probe)
  elseif(TARGET Tare::probe_${port})
    set(core Tare::probe_${port})
  else()
    message(FATAL_ERROR "tare_add_probe: there is no port named ${port}")
  endif()
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES ${core})
endfunction()

# Adds <target>_tare_<step>, as a part of tare_<step>.
function(_tare_add_step target step)
  add_custom_target(${target}_tare_${step} COMMAND ${ARGN} COMMAND_EXPAND_LISTS VERBATIM)
  add_dependencies(${target}_tare_${step} ${target}_tare_facts)
  if(NOT TARGET tare_${step})
    add_custom_target(tare_${step})
  endif()
  add_dependencies(tare_${step} ${target}_tare_${step})
endfunction()
