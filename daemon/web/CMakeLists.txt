find_file(TARE_CHART_JS NAMES chart.min.js PATH_SUFFIXES share/javascript/chart.js
          NO_CMAKE_FIND_ROOT_PATH DOC "The browser bundle of Chart.js 3")
if(NOT TARE_CHART_JS)
  message(FATAL_ERROR "The dashboard needs Chart.js 3: install libjs-chart.js, or give the path "
                      "of chart.min.js as -DTARE_CHART_JS=")
endif()

file(GLOB_RECURSE files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
add_custom_command(
  OUTPUT web.c
  COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page "-DFILES=${files}"
          -DCHART_JS=${TARE_CHART_JS} -DOUTPUT=web.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${files} ${TARE_CHART_JS}
  COMMENT "Embedding the dashboard"
  VERBATIM)
add_library(tare_web STATIC web.c)
target_include_directories(tare_web PUBLIC .)
