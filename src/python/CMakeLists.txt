# Builds the Python package in python/ of the build folder, if it is wanted and can be built.

if(NOT TWINVEC_PYTHON)
  return()
endif()

find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG QUIET)
endif()
if(NOT nanobind_FOUND OR BUILD_SHARED_LIBS)
  set(problem "the Python package needs Python's headers, nanobind and a static libtwinvec")
  if(NOT TWINVEC_PYTHON STREQUAL "AUTO")
    message(FATAL_ERROR "twinvec: ${problem}")
  endif()
  message(STATUS "twinvec: ${problem}; leaving it out")
  return()
endif()

nanobind_add_module(twinvec_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS
  binding/array.cpp binding/call.cpp binding/elementwise.cpp binding/errors.cpp
  binding/exact_sums.cpp binding/module.cpp binding/products.cpp binding/reductions.cpp
  binding/scans.cpp binding/scatters.cpp
  strided/batches.cpp strided/contexts.cpp strided/host_convert.cpp strided/layout.cpp
  strided/reduce.cpp strided/worker.cpp)
twinvec_compile_options(twinvec_python)
target_include_directories(twinvec_python PRIVATE . ..)
target_compile_definitions(twinvec_python PRIVATE TWINVEC_PYTHON_CUDA=$<BOOL:${TWINVEC_HAS_CUDA}>)
target_link_libraries(twinvec_python PRIVATE twinvec::twinvec)
# Our CUDA runtime must stay apart from those of the array libraries.
target_link_options(twinvec_python PRIVATE LINKER:--exclude-libs,ALL)
if(TWINVEC_HAS_CUDA)
  target_sources(twinvec_python PRIVATE strided/device.cu)
  set_target_properties(twinvec_python PROPERTIES CUDA_VISIBILITY_PRESET hidden)
endif()

set(package ${PROJECT_BINARY_DIR}/python/twinvec)
set_target_properties(twinvec_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)

if(SKBUILD)
  install(TARGETS twinvec_python DESTINATION twinvec)
else()
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/twinvec twinvec/*)
  file(MAKE_DIRECTORY ${package})
  foreach(source IN LISTS sources)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/twinvec/${source} ${package}/${source} SYMBOLIC)
  endforeach()
endif()
