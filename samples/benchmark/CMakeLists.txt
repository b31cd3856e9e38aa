find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(benchmark
  checks.cpp cpu.cpp flags.cpp harness.cpp main.cpp rig.cpp
  report/json.cpp report/scores.cpp report/tables.cpp report/targets.cpp)
twinvec_compile_options(benchmark)
add_dependencies(twinvec_samples benchmark)
target_link_libraries(benchmark PRIVATE twinvec::twinvec
  CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

if(TWINVEC_HAS_CUDA)
  target_sources(benchmark PRIVATE
    gpu/accuracy.cpp gpu/bandwidth.cpp gpu/basics.cpp gpu/cccl.cu gpu/cg.cpp gpu/fill.cu
    gpu/fused.cpp gpu/gpu_rig.cpp gpu/hard.cpp gpu/host_data.cpp gpu/latency.cpp gpu/rows.cpp
    gpu/sweep.cpp gpu/trials.cpp)
  target_compile_definitions(benchmark PRIVATE TWINVEC_BENCHMARK_CUDA)
  target_link_libraries(benchmark PRIVATE twinvec_sample_cg CUDA::cudart_static CUDA::cublas CCCL::CCCL)
endif()

# Nothing in these files is timed, and optimizing their templates would take most of the build.
set_source_files_properties(
  flags.cpp main.cpp report/json.cpp report/scores.cpp report/tables.cpp report/targets.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
