# The package is the one that src/python lays out in the build folder.

if(NOT TARGET twinvec_python)
  add_test(NAME python COMMAND false)
  set_tests_properties(python PROPERTIES DISABLED ON)
  return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider
  ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
