pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET GLOBAL sqlite3>=3.37)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
tare_folder(tare_store USES tare_base tare_stats tare_json tare_profile tare_schema PkgConfig::UV
            PkgConfig::SQLITE PkgConfig::ZLIB)
