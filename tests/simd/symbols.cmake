# Code for a wide instruction set must have a name that says so. The linker could otherwise give it to
# callers that run on any processor.

list(LENGTH OBJECTS count)
if(count EQUAL 0)
  message(FATAL_ERROR "no objects were given")
endif()
foreach(object IN LISTS OBJECTS)
  execute_process(COMMAND ${NM} --defined-only --extern-only ${object}
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " [TW] [^\n]+" shared "${symbols}")
  list(FILTER shared EXCLUDE REGEX "3cpu6kernelI|4avx2|6avx512")
  if(shared)
    message(FATAL_ERROR "${object} defines ${shared}")
  endif()
endforeach()
