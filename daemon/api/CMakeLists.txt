pkg_check_modules(API REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd nettle)
tare_folder(tare_api USES tare_run tare_store tare_link tare_json tare_schema tare_web
            tare_import PkgConfig::API)
