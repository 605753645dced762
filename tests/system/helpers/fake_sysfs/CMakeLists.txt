add_library(fake_sysfs MODULE fake_sysfs.c)
target_link_libraries(fake_sysfs PRIVATE ${CMAKE_DL_LIBS})
# Unsanitised: it is loaded before the sanitizer's runtime, and into the hooks' shells too.
set_target_properties(fake_sysfs PROPERTIES PREFIX "" COMPILE_OPTIONS "-Wall;-Wextra"
                      LINK_OPTIONS "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
