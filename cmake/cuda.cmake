# Finds the CUDA toolkit, if it is wanted and there, and sets TWINVEC_HAS_CUDA.

set(TWINVEC_HAS_CUDA OFF)
if(NOT TWINVEC_CUDA)
  message(STATUS "twinvec: TWINVEC_CUDA is off; building the cpu back end alone")
  return()
endif()

set(oldest_cuda 12.5)  # The first whose CUB, 2.4, has DeviceReduce::TransformReduce.
include(CheckLanguage)
check_language(CUDA)
set(nvcc_version 0)
set(problem "no CUDA toolkit was found")
if(CMAKE_CUDA_COMPILER)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  set(problem "${CMAKE_CUDA_COMPILER} is not nvcc ${oldest_cuda} or later")
  if(banner MATCHES "release ([0-9]+\\.[0-9]+)")
    set(nvcc_version ${CMAKE_MATCH_1})
  endif()
endif()
if(nvcc_version VERSION_LESS oldest_cuda)
  if(NOT TWINVEC_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "twinvec: TWINVEC_CUDA is on but ${problem}; set CMAKE_CUDA_COMPILER")
  endif()
  message(NOTICE "twinvec: ${problem}; building the cpu back end alone")
  return()
endif()

option(TWINVEC_ALL_GPUS "Build for sm_75 to sm_120, as far as nvcc knows them" OFF)
if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  # The user has chosen.
elseif(TWINVEC_ALL_GPUS)
  # A card runs code for a lower minor version, and without "-real" there is PTX for later cards.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 90)
  if(nvcc_version VERSION_GREATER_EQUAL 12.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120)
  endif()
else()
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

find_package(CUDAToolkit ${oldest_cuda} REQUIRED)
find_package(CCCL CONFIG REQUIRED HINTS "${CUDAToolkit_LIBRARY_DIR}/cmake")
set(TWINVEC_HAS_CUDA ON)
