# The library defines nothing in Thrust's or CUB's own namespace. A program with another version
# would link without complaint, and the linker would keep either version's code for both.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

run(${NM} --defined-only ${LIBRARY})
if(output MATCHES " _Z[A-Z]*N[A-Z]*(6thrust|3cub)[^\n]*")
  message(FATAL_ERROR "the library defines${CMAKE_MATCH_0}")
elseif(NOT output MATCHES "12twinvec_cccl(6thrust|3cub)")
  message(FATAL_ERROR "the library's own Thrust was not found, so this test sees nothing")
endif()
file(REMOVE_RECURSE ${SCRATCH})
