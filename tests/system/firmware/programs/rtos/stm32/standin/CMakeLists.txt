# In the shape that CubeMX generates: an interface library, and object libraries that it links.
add_library(stm32cubemx INTERFACE)
target_include_directories(stm32cubemx INTERFACE . ../application)
add_library(STM32_Drivers OBJECT hal.c)
target_include_directories(STM32_Drivers PRIVATE $ENV{TARE_ROOT}/firmware/ports/runtime
                           $ENV{TARE_ROOT}/firmware/ports/cortex_m)
if(RTOS)
  set(kernel ${CMAKE_CURRENT_SOURCE_DIR}/../../freertos/standin)
  file(COPY ${kernel}/../application/FreeRTOSConfig.h DESTINATION config)
  target_sources(STM32_Drivers PRIVATE rtos2/cmsis_os2.c ${kernel}/kernel.c)
  target_include_directories(stm32cubemx INTERFACE rtos2 ${kernel} ${kernel}/portable/GCC/STANDIN
                             ${CMAKE_CURRENT_BINARY_DIR}/config)
endif()
target_link_libraries(STM32_Drivers PUBLIC stm32cubemx)
target_sources(app PRIVATE ${CMAKE_SOURCE_DIR}/main.c ${CMAKE_SOURCE_DIR}/trials.c)
target_link_libraries(app STM32_Drivers)
