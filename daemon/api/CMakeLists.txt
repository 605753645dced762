pkg_check_modules(API REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd nettle)
tare_folder(tare_api USES tare_base tare_stats tare_json tare_profile tare_method tare_import
            tare_recipe tare_store tare_link tare_queue tare_schema tare_web PkgConfig::UV
            PkgConfig::API PkgConfig::ICU m)
