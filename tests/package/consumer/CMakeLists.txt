# A user's project: C++ alone, with twinvec installed or, given TWINVEC_SOURCE, built as a part.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(TWINVEC_SOURCE)
  include(FetchContent)
  FetchContent_Declare(twinvec SOURCE_DIR ${TWINVEC_SOURCE})
  FetchContent_MakeAvailable(twinvec)
  if(TARGET twinvec_samples OR TARGET twinvec_tests OR CMAKE_BUILD_TYPE)
    message(FATAL_ERROR "twinvec's samples, tests or build type reached its parent")
  endif()
else()
  find_package(twinvec REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE twinvec::twinvec)
