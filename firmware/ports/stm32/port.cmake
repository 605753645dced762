target_link_options(Tare::precise_stm32 INTERFACE
  LINKER:--wrap=HAL_RCC_ClockConfig,--wrap=HAL_RCC_OscConfig,--wrap=HAL_RCC_DeInit) # For rcc.c.

# tare_add_stm32_probe(<name> FOR <target>)
#
# Adds <target> once more, with TARE_PROBE defined. Both take the facts that only CubeMX's .ioc has.
function(tare_add_stm32_probe name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FOR "")
  _tare_check_call(tare_add_stm32_probe "${arg_FOR}")
  tare_add_probe(${name} FOR ${arg_FOR} PORT stm32 SOURCES $<TARGET_PROPERTY:${arg_FOR},SOURCES>)
  # CubeMX's toolchain file gives every program the application's map file.
  target_link_options(${name} PRIVATE -Wl,-Map=${name}.map)

  file(GLOB ioc "${CMAKE_SOURCE_DIR}/*.ioc")
  if(EXISTS "${CMAKE_SOURCE_DIR}/${arg_FOR}.ioc")
    set(ioc "${CMAKE_SOURCE_DIR}/${arg_FOR}.ioc")
  endif()
  if(NOT EXISTS "${ioc}")
    return()
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${ioc}")
  file(READ "${ioc}" text)
  get_property(facts TARGET ${arg_FOR} PROPERTY TARE_FACTS)
  # The last value of a key wins: a stated one, else the first here that the file has.
  foreach(fact cpu_hz=RCC.CpuClockFreq_Value cpu_hz=RCC.HCLKFreq_Value cpu_hz=RCC.SYSCLKFreq_VALUE
          chip=Mcu.UserName os_version=ProjectManager.FirmwarePackage)
    string(REPLACE "=" ";" fact ${fact})
    list(POP_FRONT fact key setting)
    if(text MATCHES "\n${setting}=(STM32Cube )?([^\r\n;]+)")
      string(REPLACE " " "_" value "${CMAKE_MATCH_2}")
      list(PREPEND facts ${key}=${value})
    endif()
  endforeach()
  set_property(TARGET ${arg_FOR} PROPERTY TARE_FACTS ${facts})
endfunction()
