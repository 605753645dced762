pkg_check_modules(STORE REQUIRED IMPORTED_TARGET GLOBAL libuv)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET GLOBAL sqlite3>=3.37)
tare_folder(tare_store USES tare_analysis PkgConfig::STORE)
target_link_libraries(tare_store PRIVATE tare_json tare_schema PkgConfig::SQLITE)
