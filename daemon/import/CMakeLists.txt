pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)
tare_folder(tare_import USES tare_base tare_stats tare_json tare_profile PkgConfig::ZIP unistring m)
