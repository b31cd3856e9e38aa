# NVTX loads the library that NVTX_INJECTION64_PATH names, which is how Nsight gets its ranges too.
add_library(twinvec_trace_printer MODULE printer.cpp)
twinvec_compile_options(twinvec_trace_printer)
target_include_directories(twinvec_trace_printer SYSTEM PRIVATE ${TWINVEC_NVTX_DIR})

add_executable(twinvec_traced_calls calls.cpp)
twinvec_compile_options(twinvec_traced_calls)
target_link_libraries(twinvec_traced_calls PRIVATE twinvec::twinvec)
add_dependencies(twinvec_traced_calls twinvec_trace_printer)

add_test(NAME every_call_is_a_range COMMAND twinvec_traced_calls)
set(ranges context vector axpy dot add context::synchronize vector::to_host)
list(JOIN ranges "><" ranges)
set_tests_properties(every_call_is_a_range PROPERTIES
  ENVIRONMENT NVTX_INJECTION64_PATH=$<TARGET_FILE:twinvec_trace_printer>
  PASS_REGULAR_EXPRESSION "^twinvec: <${ranges}> refused: 1\n$")
