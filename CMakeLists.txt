cmake_minimum_required(VERSION 3.22)

file(STRINGS include/twinvec/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(twinvec VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Correctly rounded vector operations for CUDA GPUs and CPUs")

set(TWINVEC_CUDA AUTO CACHE STRING "Build the GPU back ends: ON, OFF or AUTO")
set(TWINVEC_MPI AUTO CACHE STRING "Build twinvec::mpi: ON, OFF or AUTO")
option(TWINVEC_SAMPLES "Build the samples" ${PROJECT_IS_TOP_LEVEL})
option(TWINVEC_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TWINVEC_INSTALL "Install the libraries and their package files" ${PROJECT_IS_TOP_LEVEL})
option(TWINVEC_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/cuda.cmake)
include(cmake/compile_options.cmake)

add_subdirectory(src)
add_subdirectory(src/mpi)
if(TWINVEC_INSTALL)
  include(cmake/install.cmake)
endif()
if(TWINVEC_SAMPLES)
  add_subdirectory(samples)
endif()
if(TWINVEC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
