pkg_check_modules(STORE REQUIRED IMPORTED_TARGET GLOBAL libuv sqlite3)
tare_folder(tare_store USES tare_analysis PkgConfig::STORE)
