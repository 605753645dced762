pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
tare_folder(tare_json USES tare_analysis PkgConfig::CJSON)
# Every shape's functions have one signature, and most need only a part of it.
set_source_files_properties(shape.c profile_json.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
