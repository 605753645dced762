pkg_check_modules(CLIENT_CURL REQUIRED libcurl)
pkg_check_modules(CLIENT_CJSON REQUIRED libcjson)
pkg_check_modules(CLIENT_EDIT REQUIRED IMPORTED_TARGET libedit)
find_library(CLIENT_UNISTRING unistring REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(tare_client_objects OBJECT ${sources})
target_include_directories(tare_client_objects PRIVATE include)
target_include_directories(tare_client_objects SYSTEM PRIVATE
                           ${CLIENT_CURL_INCLUDE_DIRS} ${CLIENT_CJSON_INCLUDE_DIRS})
set_target_properties(tare_client_objects PROPERTIES
                      POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(tare_client SHARED $<TARGET_OBJECTS:tare_client_objects>)
add_library(tare_client_static STATIC $<TARGET_OBJECTS:tare_client_objects>)
# The ABI's number is apart from the release's. It changes only if a program would break.
set_target_properties(tare_client PROPERTIES SOVERSION 1 VERSION 1.0.0)
foreach(name client client_static)
  add_library(Tare::${name} ALIAS tare_${name})
  set_target_properties(tare_${name} PROPERTIES OUTPUT_NAME tare EXPORT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(tare_${name} PUBLIC
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Plain flags, so that the exported targets need no other package's.
  target_link_libraries(tare_${name} PRIVATE ${CLIENT_CURL_LDFLAGS} ${CLIENT_CJSON_LDFLAGS})
endforeach()

add_subdirectory(base)
add_subdirectory(gen)
add_subdirectory(cli)
add_subdirectory(packaging)
add_subdirectory(example)

add_executable(tare main.c)
target_include_directories(tare PRIVATE cli/terminal cli/show)
target_link_libraries(tare PRIVATE tare_cli tare_cli_base Tare::client_static)

install(TARGETS tare)
install(TARGETS tare_client tare_client_static EXPORT TareClientTargets)
install(EXPORT TareClientTargets NAMESPACE Tare:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Tare)
install(FILES include/tare.h TYPE INCLUDE)
install(FILES completion/tare.bash RENAME tare
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completion/_tare DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
