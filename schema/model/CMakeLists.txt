pkg_check_modules(ICU REQUIRED IMPORTED_TARGET GLOBAL icu-uc)
tare_folder(tare_model USES PkgConfig::ICU unistring m)
# Every format's test has one signature, and some need only a part of it.
set_source_files_properties(formats.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
# Recipes name installed files by the prefix.
file(RELATIVE_PATH data ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_DATADIR}/tare)
target_compile_definitions(tare_model PUBLIC TARE_DATA="${data}")
