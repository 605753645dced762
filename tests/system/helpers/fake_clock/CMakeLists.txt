add_library(fake_clock MODULE fake_clock.c)
# Unsanitised: it is loaded before the sanitizer's runtime, and into the hooks' shells too.
set_target_properties(fake_clock PROPERTIES PREFIX "" COMPILE_OPTIONS "-Wall;-Wextra"
                      LINK_OPTIONS "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
