# Finds the CUDA toolkit, if it is wanted and there, and sets TWINVEC_HAS_CUDA.

set(TWINVEC_HAS_CUDA OFF)
if(NOT TWINVEC_CUDA)
  message(STATUS "twinvec: TWINVEC_CUDA is off; building the cpu back end alone")
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  if(NOT TWINVEC_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "twinvec: TWINVEC_CUDA is on but nvcc was not found; put it on PATH")
  endif()
  message(NOTICE "twinvec: no CUDA toolkit was found; building the cpu back end alone")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # "native" fails on a machine with no GPU, so ask the driver and fall back on Hopper.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capability ERROR_QUIET)
  set(CMAKE_CUDA_ARCHITECTURES 90)
  if(capability MATCHES "^([0-9]+)\\.([0-9])")
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  endif()
endif()

enable_language(CUDA)
if(CMAKE_VERSION VERSION_LESS 3.25.2)  # These do not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
endif()

find_package(CUDAToolkit 12 REQUIRED)
find_package(CCCL CONFIG REQUIRED HINTS "${CUDAToolkit_LIBRARY_DIR}/cmake")
set(TWINVEC_HAS_CUDA ON)
