pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
tare_folder(tare_json USES tare_base tare_stats PkgConfig::JANSSON m)
target_link_libraries(tare_json PUBLIC PkgConfig::CJSON)
# Every shape's functions have one signature, and most need only a part of it.
set_source_files_properties(shape.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
