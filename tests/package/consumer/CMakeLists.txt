# A user's project: C++ alone, with twinvec installed or, given TWINVEC_REPOSITORY, built as a part.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(TWINVEC_REPOSITORY)
  set(settings_before "${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_STANDARD}")
  include(FetchContent)
  FetchContent_Declare(twinvec GIT_REPOSITORY ${TWINVEC_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(twinvec)

  if(NOT settings_before STREQUAL "${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_STANDARD}")
    message(FATAL_ERROR "twinvec changed its parent's build type or flags")
  endif()
  get_directory_property(folders DIRECTORY ${twinvec_SOURCE_DIR} SUBDIRECTORIES)
  if(folders MATCHES "/(samples|tests)(;|$)" OR EXISTS ${CMAKE_BINARY_DIR}/CPackConfig.cmake)
    message(FATAL_ERROR "twinvec's samples, tests or packaging reached its parent")
  endif()
else()
  find_package(twinvec 0.0.1 REQUIRED)  # Older than any release: a later one must do.
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE twinvec::twinvec)
