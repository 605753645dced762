# Writes FILES, which lie under PAGE, and CHART_JS to OUTPUT as the table of web.h.
cmake_minimum_required(VERSION 3.20)

set(type.html "text/html; charset=utf-8")
set(type.css "text/css; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.svg "image/svg+xml")

function(embed source path)
  get_filename_component(extension "${path}" LAST_EXT)
  file(READ "${source}" hex HEX)
  file(SIZE "${source}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  set(table "${table}    {\"/${path}\", \"${type${extension}}\", \"${bytes}\", ${size}},\n"
      PARENT_SCOPE)
endfunction()

foreach(source IN LISTS FILES)
  file(RELATIVE_PATH path "${PAGE}" "${source}")
  embed("${source}" "${path}")
endforeach()
embed("${CHART_JS}" chart.min.js)

file(WRITE "${OUTPUT}" "#include \"web.h\"

const struct tare_web_file tare_web_files[] = {
${table}};
const size_t tare_web_file_count = sizeof tare_web_files / sizeof tare_web_files[0];
")
