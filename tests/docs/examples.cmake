# Tries the examples in README.md and docs/. A block's fence says what it is:
#
#   cpp   A whole program, which must exit with 0 on the cpu back end. One that names a GPU back
#         end or includes MPI is only compiled and linked.
#   cuda  Code for nvcc. A page's blocks are joined in order and compiled, but not run.
#   c++   A fragment, which is left alone.
#
# CMakeLists.txt passes the variables.
cmake_minimum_required(VERSION 3.22)

set(flags -std=c++20 -I${SOURCE}/include)
set(ENV{TWINVEC_IMPL} cpu)

# Sets `code` to the next block of `text` in this language, or to nothing, and `line` to the number
# of its first line in `page_text`. Drops from `text` what it has read.
function(take_block language)
  set(code "" PARENT_SCOPE)
  if(NOT text MATCHES "```${language}\n(.*)")
    return()
  endif()
  set(rest "${CMAKE_MATCH_1}")
  string(FIND "${rest}" "```" end)
  string(SUBSTRING "${rest}" 0 ${end} block)

  string(LENGTH "${page_text}" page_length)
  string(LENGTH "${rest}" rest_length)
  math(EXPR start "${page_length} - ${rest_length}")
  string(SUBSTRING "${page_text}" 0 ${start} before)
  string(REGEX REPLACE "[^\n]" "" line_ends "${before}")
  string(LENGTH "\n${line_ends}" line)

  set(code "#line ${line} \"${SOURCE}/${page}\"\n${block}" PARENT_SCOPE)
  set(line ${line} PARENT_SCOPE)
  set(text "${rest}" PARENT_SCOPE)
endfunction()

# Runs a command. If it fails, so does the test, but only after trying the other examples.
function(attempt place)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${SCRATCH}
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    message("${output}")
    message(SEND_ERROR "${place}: ${ARGV1} gave ${status}")
  endif()
  string(COMPARE EQUAL "${status}" 0 succeeded)
  set(succeeded ${succeeded} PARENT_SCOPE)
endfunction()

function(try_program place code)
  if(NOT code MATCHES "int main\\(")
    message(SEND_ERROR "${place}: a cpp block needs a main; fence a fragment as c++")
    return()
  endif()
  set(libraries ${LIBRARIES})
  if(code MATCHES "mpi\\.h")
    if(NOT MPI_FLAGS)
      message("${place}: skipped, as this build has no MPI")
      return()
    endif()
    list(PREPEND libraries ${MPI_FLAGS})
  endif()

  file(WRITE ${SCRATCH}/example.cpp "${code}")
  attempt(${place} ${COMPILER} ${flags} -Wall -Wextra example.cpp ${libraries} -o example)
  if(succeeded AND code MATCHES "mpi\\.h|impl::raw|impl::thrust")
    message("${place}: linked, but not run")
  elseif(succeeded)
    attempt(${place} ${SCRATCH}/example)
    if(succeeded)
      message("${place}: ran")
    endif()
  endif()
endfunction()

function(try_cuda page code)
  if(NOT NVCC)
    message("${page}: CUDA blocks skipped, as this build has no CUDA")
    return()
  endif()
  file(WRITE ${SCRATCH}/example.cu "${code}")
  # The device pass checks the host's code too, in half the time of a whole compilation.
  attempt(${page} ${NVCC} ${flags} --extended-lambda -arch=sm_75 --ptx example.cu)
  if(succeeded)
    message("${page}: CUDA blocks compiled")
  endif()
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
file(GLOB pages RELATIVE ${SOURCE} ${SOURCE}/README.md ${SOURCE}/docs/*.md)
set(found_a_program FALSE)
foreach(page IN LISTS pages)
  file(READ ${SOURCE}/${page} page_text)

  set(text "${page_text}")
  take_block(cpp)
  while(code)
    try_program(${page}:${line} "${code}")
    set(found_a_program TRUE)
    take_block(cpp)
  endwhile()

  set(text "${page_text}")
  set(joined "")
  take_block(cuda)
  while(code)
    string(APPEND joined "${code}")
    take_block(cuda)
  endwhile()
  if(joined)
    try_cuda(${page} "${joined}")
  endif()
endforeach()

if(NOT found_a_program)
  message(FATAL_ERROR "no example was found under ${SOURCE}")
endif()
file(REMOVE_RECURSE ${SCRATCH})
