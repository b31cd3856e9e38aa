# find_package finds an installed tree that has been moved.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

if(NOT COMPILER)
  message("skipped: this test's compiler was not found")
  return()
endif()
install_and_move(${BUILD} "${CONFIG}")
consume_with_find_package()
file(REMOVE_RECURSE ${SCRATCH})
