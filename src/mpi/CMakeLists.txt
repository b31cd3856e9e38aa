# Makes the target twinvec_mpi, if MPI is wanted and there.

if(NOT TWINVEC_MPI)
  return()
endif()

# FindMPI's CXX component is the C interface as C++ sees it. Whether to leave out the old C++
# bindings is a parent project's choice, since FindMPI keeps it in the cache.
if(PROJECT_IS_TOP_LEVEL)
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's C++ bindings")
endif()
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  if(NOT TWINVEC_MPI STREQUAL "AUTO")
    message(FATAL_ERROR "twinvec: TWINVEC_MPI is on but MPI was not found; install libopenmpi-dev")
  endif()
  message(STATUS "twinvec: no MPI was found; leaving out twinvec::mpi")
  return()
endif()

add_library(twinvec_mpi exact_sum.cpp ranks.cpp report.cpp)
add_library(twinvec::mpi ALIAS twinvec_mpi)
twinvec_compile_options(twinvec_mpi)
set_target_properties(twinvec_mpi PROPERTIES EXPORT_NAME mpi
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(twinvec_mpi PUBLIC twinvec::twinvec MPI::MPI_CXX)
