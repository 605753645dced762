tare_folder(tare_recipe USES tare_base tare_stats tare_json tare_profile)

# Recipes name files by the daemon's prefix, so the build folder is given an installation's layout.
set(data ${PROJECT_BINARY_DIR}/share/tare)
file(MAKE_DIRECTORY ${data})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/libclient/cmake/tare.mk ${data}/tare.mk SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/firmware ${data}/firmware SYMBOLIC)
