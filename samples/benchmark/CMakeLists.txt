find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(benchmark)
add_dependencies(twinvec_samples benchmark)

# Adds sources that compile as one file, since their headers take far longer than they do.
function(add_benchmark_part name options)
  add_library(${name} OBJECT ${ARGN})
  twinvec_compile_options(${name})
  target_compile_options(${name} PRIVATE ${options})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${name} PRIVATE twinvec::twinvec
    CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
  if(TWINVEC_HAS_CUDA)
    target_compile_definitions(${name} PRIVATE TWINVEC_BENCHMARK_CUDA)
    target_link_libraries(${name} PRIVATE twinvec_sample_cg CUDA::cudart_static CUDA::cublas CCCL::CCCL)
  endif()
  target_link_libraries(benchmark PRIVATE ${name})
endfunction()

add_benchmark_part(benchmark_harness "" checks.cpp cpu/bandwidth.cpp harness.cpp rig.cpp spread.cpp)
# These only pass calls on, and make data, for which inlining is enough.
add_benchmark_part(benchmark_cpu_cases -O1
  cpu/case_rig.cpp cpu/indexed.cpp cpu/matrices.cpp cpu/openblas.cpp cpu/scans.cpp
  cpu/short_floats.cpp cpu/trials.cpp cpu/vectors.cpp)
target_link_libraries(benchmark_cpu_cases PRIVATE twinvec_sample_support)
# Peers are optimized in every type of build.
add_benchmark_part(benchmark_plain_loops -O3 cpu/plain_loops.cpp)
# Nothing in these files is timed, and optimizing their templates would take most of the build.
add_benchmark_part(benchmark_report -O0
  flags.cpp main.cpp report/case_tables.cpp report/json.cpp report/scores.cpp report/standings.cpp
  report/tables.cpp report/targets.cpp)

if(TWINVEC_HAS_CUDA)
  add_benchmark_part(benchmark_gpu ""
    gpu/accuracy.cpp gpu/bandwidth.cpp gpu/basics.cpp gpu/cccl.cu gpu/cg.cpp gpu/fill.cu
    gpu/fused.cpp gpu/gpu_rig.cpp gpu/host_data.cpp gpu/latency.cpp gpu/sweep.cpp gpu/trials.cpp
    gpu/cases/contents.cu gpu/cases/inspect.cu gpu/products/sparse_data.cu
    gpu/scatters/scatter_data.cu)
  # These only pass calls on, or draw offsets, for which inlining is enough.
  add_benchmark_part(benchmark_cases -O1
    gpu/cases/axpy.cpp gpu/cases/calls.cpp gpu/cases/case_rig.cpp gpu/cases/reduction_trial.cpp
    gpu/cases/referee.cpp gpu/cases/segment_case.cpp gpu/cliffs.cpp gpu/hard.cpp gpu/ordinary.cpp
    gpu/joined.cpp gpu/rows.cpp gpu/segments.cpp gpu/sizes.cpp gpu/skip_nan.cpp gpu/staged.cpp)
  target_sources(benchmark_gpu PRIVATE gpu/scans/cub_scan.cu)
  target_sources(benchmark_cases PRIVATE gpu/scan.cpp)
  set(TWINVEC_BENCHMARK_OTHER_CCCL "" CACHE PATH
    "The folder with cub/ and thrust/ of a second CCCL, whose scan the benchmark also times")
  if(TWINVEC_BENCHMARK_OTHER_CCCL)
    if(NOT EXISTS ${TWINVEC_BENCHMARK_OTHER_CCCL}/cub/version.cuh)
      message(FATAL_ERROR "TWINVEC_BENCHMARK_OTHER_CCCL must name a folder with cub/version.cuh")
    endif()
    add_benchmark_part(benchmark_other_cccl "" gpu/scans/cub_scan.cu)
    target_include_directories(benchmark_other_cccl BEFORE PRIVATE ${TWINVEC_BENCHMARK_OTHER_CCCL})
    target_compile_definitions(benchmark_other_cccl PRIVATE
      TWINVEC_IS_OTHER_CCCL THRUST_CUB_WRAPPED_NAMESPACE=other_cccl)
    target_compile_definitions(benchmark_cases PRIVATE TWINVEC_BENCHMARK_OTHER_CCCL)
  endif()
  add_benchmark_part(benchmark_products -O1
    gpu/dense.cpp gpu/gmres.cpp gpu/sparse.cpp gpu/products/csr_matrix.cpp gpu/products/cusparse.cpp
    gpu/products/product_trial.cpp gpu/scatter.cpp gpu/scatters/scatter_trial.cpp)
  if(TARGET CUDA::cusparse)
    target_compile_definitions(benchmark_products PRIVATE TWINVEC_BENCHMARK_CUSPARSE)
    target_link_libraries(benchmark_products PRIVATE CUDA::cusparse)
  endif()
endif()
