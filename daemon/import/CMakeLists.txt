pkg_check_modules(IMPORT REQUIRED IMPORTED_TARGET GLOBAL libzip icu-uc icu-i18n)
tare_folder(tare_import USES tare_base tare_stats tare_json tare_profile PkgConfig::IMPORT unistring m)
