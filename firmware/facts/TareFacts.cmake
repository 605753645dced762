# A target's build facts. CMake keeps flags in a dozen places, and some cannot be read back. So a
# stand-in for the target is "compiled" by a launcher that only records the command line.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20)

# tare_facts(<target> [FACTS <key>=<value>...] [FOLDER <variable>])
#
# Has the facts of <target> written, before it compiles, to facts.txt and tare_facts.h in a folder
# that <variable> is set to. FACTS adds to the target's TARE_FACTS property: what no flag shows.
function(tare_facts target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FOLDER FACTS)
  _tare_check_call(tare_facts ${target})
  set_property(TARGET ${target} APPEND PROPERTY TARE_FACTS ${arg_FACTS})
  set(home "${CMAKE_CURRENT_BINARY_DIR}/tare/${target}")
  set(folder "${home}")
  get_property(multi GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi)
    string(APPEND folder /$<CONFIG>)
  endif()
  if(arg_FOLDER)
    set(${arg_FOLDER} "${folder}" PARENT_SCOPE)
  endif()
  if(TARGET ${target}_tare_facts)
    return()
  endif()

  set(flags ${target}_tare_flags)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tare-facts.sh")
  _tare_add_stand_in(${flags} ${target} "${home}/flags.c")
  separate_arguments(compiler UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1}")
  add_custom_command(
    OUTPUT "${folder}/facts.txt" "${folder}/tare_facts.h"
    COMMAND sh "${script}" -o "${folder}/facts.txt" -H "${folder}/tare_facts.h"
            -s "$<TARGET_OBJECTS:${flags}>.i"
            "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},TARE_FACTS>>"
            -- "${CMAKE_C_COMPILER}" ${compiler} "@$<TARGET_OBJECTS:${flags}>"
            -- "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${flags},TARE_LINK_FLAGS>>"
    DEPENDS "${script}" ${flags} $<TARGET_OBJECTS:${flags}> "${CMAKE_C_COMPILER}"
    COMMENT "Working out the build facts of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${target}_tare_facts DEPENDS "${folder}/facts.txt" "${folder}/tare_facts.h")
  add_dependencies(${target} ${target}_tare_facts)
endfunction()

# tare_probe_facts(<target> [FACTS <key>=<value>...])
#
# Lets a probe include "tare_facts.h", which defines TARE_BUILD_FACTS as its own facts.
function(tare_probe_facts target)
  tare_facts(${target} FOLDER folder ${ARGN})
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

function(_tare_check_call function target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "${function}: there is no target named ${target}")
  elseif(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "${function}: the project must enable the language C")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${function}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  get_target_property(directory ${target} SOURCE_DIR)
  if(NOT directory STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR "${function}: flags belong to a directory, so call this in the one that "
                        "adds ${target}: ${directory}")
  endif()
endfunction()

function(_tare_add_stand_in name target source)
  file(CONFIGURE OUTPUT "${source}" CONTENT "/* Never compiled: see TareFacts.cmake. */\n")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  set_target_properties(${name} PROPERTIES
    C_COMPILER_LAUNCHER "sh;${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tare-record.sh"
    RULE_LAUNCH_COMPILE "" C_CLANG_TIDY "" C_CPPCHECK "" C_CPPLINT "" C_INCLUDE_WHAT_YOU_USE ""
    EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF LINK_LIBRARIES ""
    COMPILE_OPTIONS "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>"
    COMPILE_DEFINITIONS "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>"
    INCLUDE_DIRECTORIES "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  _tare_defer(_tare_finish_stand_in ${name} ${target})
endfunction()

function(_tare_finish_stand_in name target)
  _tare_copy_code_properties(${target} ${name})
  get_property(flags TARGET ${target} PROPERTY LINK_FLAGS)
  set(flags "${CMAKE_EXE_LINKER_FLAGS};${flags}")
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER ${config} upper)
    get_property(own TARGET ${target} PROPERTY LINK_FLAGS_${upper})
    list(APPEND flags "$<$<CONFIG:${config}>:${CMAKE_EXE_LINKER_FLAGS_${upper}} ${own}>")
  endforeach()
  _tare_add_link_flags(${target} "")
  # These expressions are valid only in a link, or would make the facts depend on the target.
  string(REGEX REPLACE "\\$<LINK_LANG(UAGE|_AND_ID):[^<>]*>" 1 flags "${flags}")
  string(REGEX REPLACE "\\$<(HOST_LINK|LINK_ONLY):" "$<1:" flags "${flags}")
  string(REGEX REPLACE "\\$<(DEVICE_LINK|TARGET_FILE):" "$<0:" flags "${flags}")
  string(REPLACE "$<LINK_LANGUAGE>" C flags "${flags}")
  set_property(TARGET ${name} PROPERTY TARE_LINK_FLAGS "${flags}")
endfunction()

# Adds to the caller's `flags` those that <target> links with, also through its libraries.
function(_tare_add_link_flags target prefix)
  get_property(options TARGET ${target} PROPERTY ${prefix}LINK_OPTIONS)
  get_property(libraries TARGET ${target} PROPERTY ${prefix}LINK_LIBRARIES)
  list(APPEND flags ${options})
  list(APPEND seen ${target})
  string(REGEX REPLACE "\\$<LINK_ONLY:([^<>]*)>" "\\1" libraries "${libraries}")
  foreach(library IN LISTS libraries)
    if(library MATCHES "^-[^<>]*$|^\\$<\\$<[^<>]*>:-[^<>]*>$")
      list(APPEND flags "${library}")
    elseif(TARGET "${library}" AND NOT library IN_LIST seen)
      _tare_add_link_flags(${library} INTERFACE_)
    endif()
  endforeach()
  set(flags "${flags}" PARENT_SCOPE)
  set(seen "${seen}" PARENT_SCOPE)
endfunction()

# The properties that choose compiler flags and take no generator expression.
function(_tare_copy_code_properties from to)
  set(names COMPILE_FLAGS POSITION_INDEPENDENT_CODE INTERPROCEDURAL_OPTIMIZATION ${ARGN})
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "INTERPROCEDURAL_OPTIMIZATION_${config}" name)
    list(APPEND names ${name})
  endforeach()
  foreach(name IN LISTS names)
    get_property(value TARGET ${from} PROPERTY ${name})
    set_property(TARGET ${to} PROPERTY ${name} ${value})
  endforeach()
endfunction()

# Calls a function at the end of the directory, so that what is set after our call counts too.
function(_tare_defer function first second)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL ${function} ${first} ${second})")
endfunction()
