tare_folder(tare_gen USES Tare::client_static tare_cli_base m)
target_include_directories(tare_gen SYSTEM PRIVATE ${CLIENT_CJSON_INCLUDE_DIRS})
# Every writer has one signature, and most cannot fail.
target_compile_options(tare_gen PRIVATE -Wno-unused-parameter)

# The conversions' arithmetic is kept as a header, and copied into each one that is generated.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS formats/conv_kernel.h)
file(READ formats/conv_kernel.h bytes HEX)
string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
file(CONFIGURE OUTPUT conv_kernel.c CONTENT "const char tare_conv_kernel[] = {${bytes}0};\n")
target_sources(tare_gen PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/conv_kernel.c)
