# A target's build facts. CMake keeps flags in a dozen places, and some cannot be read back. So a
# stand-in for the target is "compiled" by a launcher that only records the command line.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20)

# tare_facts(<target> [FACTS <key>=<value>...] [TIMER_CODE <source or library>...]
#            [FOLDER <variable>])
#
# Has the facts of <target> written, before it compiles, to facts.txt and tare_facts.h in a folder
# that <variable> is set to. FACTS adds to the target's TARE_FACTS property: what no flag shows.
# TIMER_CODE adds to its TARE_TIMER_CODE property: what else is on the timer's path.
function(tare_facts target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FOLDER "FACTS;TIMER_CODE")
  _tare_check_call(tare_facts ${target})
  set_property(TARGET ${target} APPEND PROPERTY TARE_FACTS ${arg_FACTS})
  set_property(TARGET ${target} APPEND PROPERTY TARE_TIMER_CODE ${arg_TIMER_CODE})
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
  set(sums $<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},TARE_SUMS>>)
  set(each_sum "-c$<SEMICOLON>$<JOIN:${sums},$<SEMICOLON>-c$<SEMICOLON>>")
  _tare_add_stand_in(${flags} ${target} tare-record.sh "${home}/flags.c")
  _tare_defer(_tare_finish_facts ${flags} ${target})
  separate_arguments(compiler UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1}")
  add_custom_command(
    OUTPUT "${folder}/facts.txt" "${folder}/tare_facts.h"
    COMMAND sh "${script}" -o "${folder}/facts.txt" -H "${folder}/tare_facts.h"
            -s "$<TARGET_OBJECTS:${flags}>.i" "${each_sum}"
            "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},TARE_FACTS>>"
            -- "${CMAKE_C_COMPILER}" ${compiler} "@$<TARGET_OBJECTS:${flags}>"
            -- "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${flags},TARE_LINK_FLAGS>>"
    DEPENDS "${script}" ${flags} $<TARGET_OBJECTS:${flags}> ${sums} "${CMAKE_C_COMPILER}"
    COMMENT "Working out the build facts of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${target}_tare_facts DEPENDS "${folder}/facts.txt" "${folder}/tare_facts.h")
  add_dependencies(${target} ${target}_tare_facts)
endfunction()

# tare_probe_facts(<target> [FACTS <key>=<value>...] [TIMER_CODE <source or library>...])
#
# Lets a probe include "tare_facts.h", which defines TARE_BUILD_FACTS as its own facts.
function(tare_probe_facts target)
  tare_facts(${target} FOLDER folder ${ARGN})
  target_include_directories(${target} PRIVATE "${folder}")
  _tare_stamp(${target})
endfunction()

function(_tare_stamp probe)
  get_property(type TARGET ${probe} PROPERTY TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_custom_command(TARGET ${probe} POST_BUILD VERBATIM
      COMMAND sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tare-stamp.sh" $<TARGET_FILE:${probe}>)
  endif()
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

# An object library with the flags of <target>, whose compiler is run by a script of this folder.
function(_tare_add_stand_in name target launcher source)
  file(CONFIGURE OUTPUT "${source}" CONTENT "/* Stands in for a source: see TareFacts.cmake. */\n")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  foreach(language C CXX)
    set_target_properties(${name} PROPERTIES
      ${language}_COMPILER_LAUNCHER "sh;${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${launcher}"
      ${language}_CLANG_TIDY "" ${language}_CPPCHECK "" ${language}_CPPLINT ""
      ${language}_INCLUDE_WHAT_YOU_USE "")
  endforeach()
  set_target_properties(${name} PROPERTIES
    RULE_LAUNCH_COMPILE "" EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF LINK_LIBRARIES ""
    COMPILE_OPTIONS "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>"
    COMPILE_DEFINITIONS "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>"
    INCLUDE_DIRECTORIES "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
endfunction()

function(_tare_finish_facts name target)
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
  _tare_sum_timer_code(${target} "${seen}")
endfunction()

# Sums the timer's path in <target>, which links <libraries>. That is what TIMER_CODE names, or else
# the sources that are in a probe too; and tare's timer service with its board. On a system it is
# the sources that match its port's TARE_TIMER_PATTERN, as the whole application is in the probe.
function(_tare_sum_timer_code target libraries)
  get_property(application TARGET ${target} PROPERTY TARE_PROBE_FOR)
  if(NOT application)
    set(application ${target})
  endif()
  get_property(named TARGET ${application} PROPERTY TARE_TIMER_CODE)
  list(FILTER libraries INCLUDE REGEX "^Tare::(port_.*|board|timer)$")
  set(sources "")
  if(NOT "Tare::board" IN_LIST libraries AND libraries MATCHES "Tare::port_[a-z0-9_]+")
    get_property(pattern TARGET ${CMAKE_MATCH_0} PROPERTY TARE_TIMER_PATTERN)
    set(libraries "")
    if(pattern)
      set(sources "$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,INCLUDE,${pattern}>")
    endif()
  elseif(NOT named)
    get_property(in_probes DIRECTORY PROPERTY TARE_PROBE_SOURCES)
    _tare_sources(own ${application})
    foreach(source IN LISTS own)
      if(source IN_LIST in_probes)
        list(APPEND sources "${source}")
      endif()
    endforeach()
  endif()

  foreach(item IN LISTS named)
    if(TARGET "${item}")
      _tare_sources(files ${item})
      _tare_add_sums(${target} ${item} "${files}" "")
    else()
      list(APPEND sources "${item}")
    endif()
  endforeach()
  _tare_add_sums(${target} ${target} "${sources}" "${libraries}")
endfunction()

# Adds to the TARE_SUMS of <target> those of <sources> and <libraries>, compiled as in <owner>.
function(_tare_add_sums target owner sources libraries)
  string(MAKE_C_IDENTIFIER ${target}_tare_code_${owner} name)
  _tare_add_stand_in(${name} ${owner} tare-code.sh
                     "${CMAKE_CURRENT_BINARY_DIR}/tare/${target}/flags.c")
  _tare_copy_code_properties(${owner} ${name} C_STANDARD CXX_STANDARD COMPILE_FEATURES)
  # These may generate headers.
  get_property(steps TARGET ${owner} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  list(FILTER steps EXCLUDE REGEX "_tare_(facts|bake)$")
  if(steps)
    add_dependencies(${name} ${steps})
  endif()
  list(FILTER sources INCLUDE REGEX "\\.(c|cc|cpp|cxx)$|>$")
  target_sources(${name} PRIVATE ${sources})
  target_link_libraries(${name} PRIVATE ${libraries})
  set_property(TARGET ${target} APPEND PROPERTY TARE_SUMS $<TARGET_OBJECTS:${name}>)
  add_dependencies(${target}_tare_facts ${name})
endfunction()

# Sets <variable> to the target's own sources, by absolute paths.
function(_tare_sources variable target)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(FILTER sources EXCLUDE REGEX "[<>]")
  set(paths "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}" NORMALIZE)
    list(APPEND paths "${source}")
  endforeach()
  set(${variable} "${paths}" PARENT_SCOPE)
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
