find_package(doctest REQUIRED)
find_package(Threads REQUIRED)
# Static, so that the test program also runs on a machine without them.
find_path(TWINVEC_MPFR_INCLUDE_DIR mpfr.h REQUIRED)
find_library(TWINVEC_MPFR_LIBRARY NAMES libmpfr.a mpfr REQUIRED)
find_library(TWINVEC_GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)

# doctest's runner takes longer to compile than most test files, so the programs share one copy.
file(CONFIGURE OUTPUT doctest.cpp
  CONTENT "#define DOCTEST_CONFIG_IMPLEMENT\n#include <doctest/doctest.h>\n")
add_library(twinvec_doctest STATIC ${CMAKE_CURRENT_BINARY_DIR}/doctest.cpp)
twinvec_compile_options(twinvec_doctest)
target_compile_options(twinvec_doctest PRIVATE -O0)
target_link_libraries(twinvec_doctest PUBLIC doctest::doctest)

# The known answers go into the program, so that it also runs away from the source tree.
file(READ cases/hard.txt hard_cases)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases/hard.txt)
file(CONFIGURE OUTPUT hard_cases.cpp @ONLY
  CONTENT "namespace tests {\nextern const char hard_cases[] = R\"(@hard_cases@)\";\n}\n")

# The cases are compiled once, and linked with each build of the library.
add_library(twinvec_test_cases OBJECT
  ${CMAKE_CURRENT_BINARY_DIR}/hard_cases.cpp
  support/batches.cpp
  support/formulas.cpp
  support/fusions.cpp
  support/generator.cpp
  support/hard_data.cpp
  support/main.cpp
  support/numbers.cpp
  support/operand.cpp
  support/oracle.cpp
  support/parts.cpp
  support/product_data.cpp
  support/products.cpp
  support/reductions.cpp
  support/scans.cpp
  support/scatters.cpp
  support/updates.cpp
  context_test.cpp
  csr_test.cpp
  elementwise_test.cpp
  entry_points_test.cpp
  errors_test.cpp
  exact_sum_test.cpp
  extrema_test.cpp
  fast_test.cpp
  fork_test.cpp
  fused_test.cpp
  graphs_test.cpp
  integer_mean_test.cpp
  joined_test.cpp
  known_answers_test.cpp
  long_batches_test.cpp
  long_vectors_test.cpp
  matvec_test.cpp
  memory_test.cpp
  lanes_test.cpp
  ordinary_data_test.cpp
  page_ends_test.cpp
  pieces_test.cpp
  pitfalls_test.cpp
  raw_vs_thrust_test.cpp
  reductions_test.cpp
  rotations_test.cpp
  rounding_test.cpp
  rows_test.cpp
  scan_parts_test.cpp
  scan_test.cpp
  scatter_test.cpp
  segments_test.cpp
  skip_nan_test.cpp
  stored_sums_test.cpp
  stress_test.cpp
  types_test.cpp)
twinvec_compile_options(twinvec_test_cases)
target_compile_options(twinvec_test_cases PRIVATE -O1)
# Their headers take longer to compile than they do.
set_target_properties(twinvec_test_cases PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 13)
target_compile_definitions(twinvec_test_cases PRIVATE
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  TWINVEC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(twinvec_test_cases PRIVATE
  ${PROJECT_SOURCE_DIR}/include ${TWINVEC_MPFR_INCLUDE_DIR})
target_link_libraries(twinvec_test_cases
  PUBLIC twinvec_doctest ${TWINVEC_MPFR_LIBRARY} ${TWINVEC_GMP_LIBRARY} Threads::Threads)
if(TWINVEC_HAS_CUDA)
  target_sources(twinvec_test_cases PRIVATE support/gpu.cpp)
  target_include_directories(twinvec_test_cases SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
else()
  target_sources(twinvec_test_cases PRIVATE support/no_gpu.cpp)
endif()

add_executable(twinvec_tests)
target_link_libraries(twinvec_tests PRIVATE twinvec_test_cases twinvec::twinvec)
if(TWINVEC_HAS_CUDA)
  target_link_libraries(twinvec_tests PRIVATE CUDA::cudart_static)
endif()
add_test(NAME suite COMMAND twinvec_tests)
add_subdirectory(simd)

if(TWINVEC_HAS_CUDA)
  add_subdirectory(host_gpu)
  add_executable(twinvec_tests_on_host)
  target_link_libraries(twinvec_tests_on_host PRIVATE twinvec_test_cases twinvec_on_host)
  add_test(NAME suite_on_host COMMAND twinvec_tests_on_host)
  add_subdirectory(embedding)
endif()

add_subdirectory(transform)

add_executable(static_objects programs/static_objects.cpp)
twinvec_compile_options(static_objects)
target_link_libraries(static_objects PRIVATE twinvec::twinvec)
foreach(backend cpu raw thrust)
  add_test(NAME static_objects_${backend} COMMAND static_objects ${backend})
  set_tests_properties(static_objects_${backend} PROPERTIES
    FAIL_REGULAR_EXPRESSION "."  # Any output at all.
    SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME compile_errors COMMAND ${CMAKE_COMMAND}
  -DCOMPILER=${CMAKE_CXX_COMPILER} -DINCLUDE=${PROJECT_SOURCE_DIR}/include
  -P ${CMAKE_CURRENT_SOURCE_DIR}/programs/compile_errors.cmake)

if(TWINVEC_NVTX_DIR)
  add_subdirectory(trace)
endif()

if(TARGET twinvec_blas)
  add_subdirectory(blas)
endif()

if(TARGET twinvec_mpi)
  add_subdirectory(mpi)
endif()

if(TWINVEC_SAMPLES)
  add_subdirectory(samples)
endif()

if(TWINVEC_INSTALL)
  add_subdirectory(package)
endif()

add_subdirectory(python)
add_subdirectory(docs)
