function(c_string variable text)
  string(HEX "${text}" hex)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(${variable} "\"${escaped}\"" PARENT_SCOPE)
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS [0-9]*.sql)
file(GLOB documents CONFIGURE_DEPENDS *.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts} ${documents})

set(migrations "")
foreach(script ${scripts})
  file(READ ${script} text)
  c_string(literal "${text}")
  string(APPEND migrations "    ${literal},\n")
endforeach()

file(READ openapi.json text)
c_string(openapi "${text}")
file(READ profile.schema.json text)
c_string(profile_schema "${text}")

configure_file(schema.c.in schema.c @ONLY)
add_library(tare_schema STATIC ${CMAKE_CURRENT_BINARY_DIR}/schema.c)
target_include_directories(tare_schema PUBLIC .)

install(FILES ${documents} DESTINATION ${CMAKE_INSTALL_DATADIR}/tare/schema)

add_subdirectory(model)
