# tare as a Zephyr module. See docs/zephyr.md.
if(NOT CONFIG_TARE)
  return()
endif()

# A west workspace has a checkout, which is no CMake package.
get_filename_component(firmware ../.. REALPATH)
find_program(TARE_EXECUTABLE tare REQUIRED NO_CMAKE_FIND_ROOT_PATH)
add_executable(Tare::tare IMPORTED)
set_target_properties(Tare::tare PROPERTIES IMPORTED_LOCATION ${TARE_EXECUTABLE})
file(GLOB bake ${firmware}/../libclient/cmake/TareBake.cmake ${firmware}/../TareBake.cmake)
include(${firmware}/targets.cmake)
include(${firmware}/facts/TareFacts.cmake)
include(${bake})

zephyr_library_named(tare)
zephyr_include_directories(. ${firmware}/precise)
target_link_libraries(tare PRIVATE Tare::precise Tare::cortex_m)
target_sources(tare PRIVATE binding.c)
if(CONFIG_TARE_COUNTER)
  target_sources(tare PRIVATE counter.c)
  dt_chosen(counter PROPERTY tare,counter)
else()
  target_sources(tare PRIVATE cycles.c)
  set(counter cycles)
endif()

# The options that are on, of those that add to the path of a timer or a thread switch.
set(modules "")
foreach(option ASSERT FPU_SHARING HW_STACK_PROTECTION PM SCHED_DEADLINE SCHED_MULTIQ SCHED_SCALABLE
        SCHED_THREAD_USAGE STACK_SENTINEL TICKLESS_KERNEL TIMESLICING TRACING USERSPACE XIP)
  if(CONFIG_${option})
    list(APPEND modules ${option})
  endif()
endforeach()
list(JOIN modules " " modules)

# The kernel's part of a timer's path, compiled as the kernel is.
file(GLOB kernel ${ZEPHYR_BASE}/kernel/*.c)
list(FILTER kernel INCLUDE REGEX "/(busy_wait|sched|sleep|timeout|timer)\\.c$")
target_include_directories(tare PRIVATE ${ZEPHYR_BASE}/kernel/include ${ARCH_DIR}/${ARCH}/include)
target_compile_definitions(tare PRIVATE __ZEPHYR_SUPERVISOR__)
add_dependencies(tare zephyr_generated_headers)
add_dependencies(drivers__timer zephyr_generated_headers)

tare_facts(tare FOLDER folder TIMER_CODE ${kernel} drivers__timer
  FACTS os=zephyr os_version=${KERNEL_VERSION_STRING} soc=${CONFIG_SOC} "modules=${modules}"
        cycle_hz=${CONFIG_SYS_CLOCK_HW_CYCLES_PER_SEC} tick_hz=${CONFIG_SYS_CLOCK_TICKS_PER_SEC}
        counter=${counter} counter_hz=${CONFIG_TARE_COUNTER_HZ})

if(CONFIG_TARE_PROBE)
  set(TARE_UNCALIBRATED ON) # The probe must build before there is a profile.
  tare_probe_facts(tare)
  target_link_libraries(tare PRIVATE Tare::probe)
  target_sources(tare PRIVATE probe/clocks.c probe/console.c)
  target_include_directories(tare PRIVATE probe)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU) # A module's steps after the link come after zephyr.hex.
    zephyr_link_libraries("-wrapper sh,${firmware}/facts/tare-stamp.sh")
  endif()
endif()

set(clocks "")
if(CONFIG_TARE_BAKE_TICK)
  list(APPEND clocks tick)
endif()
if(CONFIG_TARE_BAKE_BUSY_WAIT)
  list(APPEND clocks busy_wait)
endif()
if(NOT clocks)
  set(leads_only LEADS_ONLY)
endif()
separate_arguments(allow UNIX_COMMAND "${CONFIG_TARE_ALLOW}")
tare_bake(tare BOARD ${BOARD} CLOCK usec ${clocks} ${leads_only} ALLOW ${allow}
          LOCK ${APPLICATION_SOURCE_DIR}/tare.lock)
target_include_directories(app PRIVATE ${folder}/include)
add_dependencies(app tare_tare_bake)
