pkg_check_modules(LINK REQUIRED IMPORTED_TARGET GLOBAL libserialport libtelnet)
tare_folder(tare_link USES tare_base PkgConfig::UV PkgConfig::LINK)
