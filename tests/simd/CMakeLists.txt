# The cpu back end on each instruction set. The suite itself has the widest.

add_executable(twinvec_digests digests.cpp)
twinvec_compile_options(twinvec_digests)
target_compile_options(twinvec_digests PRIVATE -O0)
target_link_libraries(twinvec_digests PRIVATE twinvec::twinvec)

add_test(NAME simd_unknown COMMAND twinvec_digests)
set_tests_properties(simd_unknown PROPERTIES ENVIRONMENT TWINVEC_SIMD=mmx
  PASS_REGULAR_EXPRESSION "^twinvec: TWINVEC_SIMD is 'mmx', which is not to be had here; use .+, or unset it")

if(NOT TWINVEC_HAS_WIDE_SIMD)
  return()
endif()

foreach(set avx2 sse2)
  add_test(NAME suite_${set} COMMAND twinvec_tests "--test-case=*[cpu]" --test-suite-exclude=huge*)
  set_tests_properties(suite_${set} PROPERTIES ENVIRONMENT TWINVEC_SIMD=${set}
    SKIP_REGULAR_EXPRESSION "TWINVEC_SIMD is '${set}'")
endforeach()

add_test(NAME simd_same_bits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_bits $<TARGET_FILE:twinvec_digests>)

add_test(NAME simd_symbols COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
  "-DOBJECTS=$<FILTER:$<TARGET_OBJECTS:twinvec_host_objects>,INCLUDE,simd_.*_avx>"
  -P ${CMAKE_CURRENT_SOURCE_DIR}/symbols.cmake)
