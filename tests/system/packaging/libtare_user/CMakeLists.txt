add_executable(libtare_user libtare_user.c)
target_include_directories(libtare_user PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
target_link_libraries(libtare_user PRIVATE Tare::client PkgConfig::CMOCKA)
