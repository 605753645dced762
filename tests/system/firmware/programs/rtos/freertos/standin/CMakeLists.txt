add_library(freertos_kernel STATIC kernel.c)
target_include_directories(freertos_kernel PUBLIC . portable/GCC/STANDIN)
target_link_libraries(freertos_kernel PUBLIC freertos_config)
