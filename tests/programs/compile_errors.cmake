# Checks that each mistake in compile_errors.cpp draws its own readable error, and nothing else.
# Run as: cmake -DCOMPILER=g++ -DINCLUDE=include -P compile_errors.cmake

set(source ${CMAKE_CURRENT_LIST_DIR}/compile_errors.cpp)
set(ENV{LC_ALL} C)
execute_process(
  COMMAND ${COMPILER} -std=c++20 -fsyntax-only -DTWINVEC_MAKE_MISTAKES -I${INCLUDE} ${source}
  ERROR_VARIABLE output)
string(REPLACE ";" "," output "${output}")
string(REGEX REPLACE "[][]" "" output "${output}")
string(REGEX MATCHALL " error: [^\n]*" errors "${output}")

file(STRINGS ${source} expected REGEX "// error: ")
list(TRANSFORM expected REPLACE ".*// error: " "")
foreach(words IN LISTS expected)
  string(FIND "${errors}" "${words}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "no error says \"${words}\":\n${output}")
  endif()
endforeach()

list(LENGTH errors error_count)
list(LENGTH expected mistake_count)
if(NOT error_count EQUAL mistake_count)
  message(FATAL_ERROR "${mistake_count} mistakes drew ${error_count} errors:\n${output}")
endif()
