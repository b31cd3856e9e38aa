# Takes the consumer through one WAY of getting twinvec. CMakeLists.txt passes the other variables.

if(NOT COMPILER OR (WAY STREQUAL "pkg_config" AND NOT PKG_CONFIG))
  message("skipped: the compiler or pkg-config that this test needs was not found")
  return()
endif()

# Runs a command that must succeed, and leaves what it printed in `output`.
function(run)
  execute_process(COMMAND ${ARGV} RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE errors
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    list(JOIN ARGV " " command)
    message(FATAL_ERROR "${command} gave ${status}:\n${text}\n${errors}")
  endif()
  set(output "${text}" PARENT_SCOPE)
endfunction()

set(consumer ${CMAKE_CURRENT_LIST_DIR}/consumer)
set(configure ${CMAKE_COMMAND} -S ${consumer} -B ${SCRATCH}/build -G ${GENERATOR}
  -DCMAKE_CXX_COMPILER=${COMPILER})
unset(ENV{CMAKE_BUILD_TYPE})
unset(ENV{DESTDIR})
file(REMOVE_RECURSE ${SCRATCH})

if(WAY STREQUAL "fetch_content")
  if(NVCC)
    run(${configure} -DTWINVEC_SOURCE=${SOURCE} -DTWINVEC_CUDA=ON -DCMAKE_CUDA_COMPILER=${NVCC})
  else()
    run(${configure} -DTWINVEC_SOURCE=${SOURCE} -DTWINVEC_CUDA=OFF)
  endif()
  return()
endif()

set(prefix ${SCRATCH}/moved)
run(${CMAKE_COMMAND} --install ${BUILD} --config "${CONFIG}" --prefix ${SCRATCH}/installed)
file(RENAME ${SCRATCH}/installed ${prefix})

# The checkout is still here, so a path into it would work now and fail on a user's machine.
file(GLOB_RECURSE package_files ${prefix}/*.cmake ${prefix}/*.pc)
foreach(file IN LISTS package_files)
  file(READ ${file} text)
  foreach(path ${SOURCE}/ ${BUILD}/ /lib/gcc/)
    string(FIND "${text}" ${path} position)
    if(NOT position EQUAL -1)
      message(FATAL_ERROR "${file} holds the path ${path}")
    endif()
  endforeach()
endforeach()

if(WAY STREQUAL "pkg_config")
  set(ENV{PKG_CONFIG_PATH} ${prefix}/${LIBDIR}/pkgconfig)
  run(${PKG_CONFIG} --cflags --libs twinvec)
  separate_arguments(flags UNIX_COMMAND "${output}")
  file(MAKE_DIRECTORY ${SCRATCH}/build)
  run(${COMPILER} -std=c++20 ${consumer}/main.cpp ${flags} -Wl,-rpath,${prefix}/${LIBDIR}
    -o ${SCRATCH}/build/consumer)
else()
  if(NVCC)
    cmake_path(GET NVCC PARENT_PATH toolkit_bin)
    set(ENV{PATH} "${toolkit_bin}:$ENV{PATH}")
  endif()
  run(${configure} -DCMAKE_PREFIX_PATH=${prefix})
  run(${CMAKE_COMMAND} --build ${SCRATCH}/build)
endif()
run(${SCRATCH}/build/consumer)
message("${output}")
file(REMOVE_RECURSE ${SCRATCH})
