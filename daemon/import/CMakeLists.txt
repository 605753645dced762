pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)
tare_folder(tare_import USES tare_analysis tare_json PkgConfig::ZIP)
