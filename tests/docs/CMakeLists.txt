# The pages are read when the test runs, so editing one neither configures nor builds anything.

find_package(OpenMP REQUIRED COMPONENTS CXX)
set(libraries $<TARGET_FILE:twinvec> -Wl,-rpath,$<TARGET_FILE_DIR:twinvec> ${OpenMP_CXX_LIBRARIES})
set(nvcc "")
if(TWINVEC_HAS_CUDA)
  list(APPEND libraries $<TARGET_FILE:CUDA::cudart_static> -lrt)
  set(nvcc ${CMAKE_CUDA_COMPILER})
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND nvcc -ccbin=${CMAKE_CUDA_HOST_COMPILER})
  endif()
endif()
list(APPEND libraries -ldl)

set(mpi_flags "")
if(TARGET twinvec_mpi)
  find_package(MPI QUIET REQUIRED COMPONENTS CXX)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE includes)
  list(TRANSFORM MPI_CXX_COMPILE_DEFINITIONS PREPEND -D OUTPUT_VARIABLE definitions)
  set(mpi_flags ${includes} ${definitions} $<TARGET_FILE:twinvec_mpi> ${MPI_CXX_LIBRARIES}
    -Wl,-rpath,$<TARGET_FILE_DIR:twinvec_mpi>)
endif()

add_test(NAME docs_examples COMMAND ${CMAKE_COMMAND}
  -DSOURCE=${PROJECT_SOURCE_DIR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/examples
  -DCOMPILER=${CMAKE_CXX_COMPILER} "-DNVCC=${nvcc}" "-DLIBRARIES=${libraries}"
  "-DMPI_FLAGS=${mpi_flags}" -P ${CMAKE_CURRENT_SOURCE_DIR}/examples.cmake)
