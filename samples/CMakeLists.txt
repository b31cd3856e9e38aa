find_package(CLI11 CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
# Static, so that the samples also run on a machine without it.
find_path(TWINVEC_CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(TWINVEC_CSV_LIBRARY NAMES libcsv.a csv REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Flags, printing, checks and file readers, so that each main holds its lesson alone.
add_library(twinvec_sample_support STATIC
  support/back_ends.cpp
  support/command_line.cpp
  support/input_file.cpp
  support/market_file.cpp
  support/message.cpp
  support/npy.cpp
  support/numbers.cpp
  support/report.cpp
  support/room.cpp
  support/serial_check.cpp
  support/table.cpp
  support/text_columns.cpp
  support/text_rows.cpp
  support/text_table.cpp
  support/text_vector.cpp)
target_include_directories(twinvec_sample_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(twinvec_sample_support SYSTEM PRIVATE ${TWINVEC_CSV_INCLUDE_DIR})
target_link_libraries(twinvec_sample_support
  PUBLIC twinvec::twinvec PRIVATE CLI11::CLI11 ${TWINVEC_CSV_LIBRARY})
twinvec_compile_options(twinvec_sample_support)
# Optimising CLI11 takes longer than all the parsing that it will ever do.
set_source_files_properties(support/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

# What the solvers share: matrices, their files, and the check of a solution.
add_library(twinvec_sample_sparse STATIC sparse/matrix_market.cpp sparse/problem.cpp)
target_link_libraries(twinvec_sample_sparse PUBLIC twinvec_sample_support)
twinvec_compile_options(twinvec_sample_sparse)

# The conjugate gradient solver, for every program that must match its bits.
add_library(twinvec_sample_cg STATIC cg/solver.cpp)
target_link_libraries(twinvec_sample_cg PUBLIC twinvec_sample_sparse)
twinvec_compile_options(twinvec_sample_cg)

set(samples
  hello vector_add scale saxpy dot sum streams same_bits stats conjugate_gradient gmres
  prefix_sum histogram reduction_steps)
foreach(sample IN LISTS samples)
  add_executable(${sample} ${sample}.cpp)
  target_link_libraries(${sample} PRIVATE twinvec_sample_support)
  twinvec_compile_options(${sample})
endforeach()
target_link_libraries(streams PRIVATE Threads::Threads)
target_link_libraries(histogram PRIVATE Threads::Threads)
target_link_libraries(conjugate_gradient PRIVATE twinvec_sample_cg)
target_link_libraries(gmres PRIVATE twinvec_sample_sparse)

add_custom_target(twinvec_samples)
add_dependencies(twinvec_samples ${samples})

if(TWINVEC_HAS_CUDA)
  target_compile_definitions(twinvec_sample_support PUBLIC TWINVEC_SAMPLES_CUDA)
  target_link_libraries(twinvec_sample_support PUBLIC CUDA::cudart_static)
  target_sources(twinvec_sample_cg PRIVATE cg/gpu.cu)
  target_sources(histogram PRIVATE kernels/histogram.cu)
  target_sources(hello PRIVATE kernels/hello.cu)
  target_link_libraries(hello PRIVATE CCCL::CCCL)
  target_sources(prefix_sum PRIVATE kernels/prefix_sum.cu)
  target_link_libraries(prefix_sum PRIVATE CCCL::CCCL)
  target_sources(reduction_steps PRIVATE kernels/ladder.cu)

  add_executable(twins twins.cu)
  target_link_libraries(twins PRIVATE twinvec::twinvec CCCL::CCCL CUDA::cudart_static)
  twinvec_compile_options(twins)
  add_dependencies(twinvec_samples twins)
endif()

if(TARGET twinvec_mpi)
  add_library(twinvec_sample_mpi STATIC mpi/world.cpp)
  target_link_libraries(twinvec_sample_mpi PUBLIC twinvec_sample_support twinvec::mpi)
  twinvec_compile_options(twinvec_sample_mpi)
  foreach(sample distributed_cg benchmark_mpi)
    add_executable(${sample} ${sample}.cpp)
    target_link_libraries(${sample} PRIVATE twinvec_sample_mpi)
    twinvec_compile_options(${sample})
    add_dependencies(twinvec_samples ${sample})
  endforeach()
  target_link_libraries(distributed_cg PRIVATE twinvec_sample_cg)
endif()

# It loads both libraries by itself, since they export the same names.
if(TARGET twinvec_blas)
  add_executable(benchmark_blas benchmark_blas.cpp)
  twinvec_compile_options(benchmark_blas)
  target_compile_definitions(benchmark_blas PRIVATE
    TWINVEC_REFERENCE_BLAS="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas/libblas.so.3")
  target_link_libraries(benchmark_blas PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(benchmark_blas PROPERTIES
    BUILD_RPATH ${PROJECT_BINARY_DIR}/src/blas BUILD_RPATH_USE_ORIGIN ON)
  add_dependencies(benchmark_blas twinvec_blas)
  add_dependencies(twinvec_samples benchmark_blas)
endif()

if(TARGET twinvec_python)
  add_subdirectory(python)
endif()

# Its build folder needs another name than the program, which lands beside it.
add_subdirectory(benchmark benchmark-build)
