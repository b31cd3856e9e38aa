# A parent project fetches twinvec from git and builds it as a shared library, which leaks no flags,
# exports only its interface, and can be installed and moved.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

need(git git)

# A repository of its own has the edits that are not yet committed, and needs no checkout.
set(repository ${SCRATCH}/repository)
foreach(part CMakeLists.txt LICENSE cmake include samples src tests)
  file(COPY ${SOURCE}/${part} DESTINATION ${repository})
endforeach()
foreach(variable GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE)  # A git hook sets these.
  unset(ENV{${variable}})
endforeach()
set(ENV{GIT_CONFIG_GLOBAL} /dev/null)
run(${git} -C ${repository} init --initial-branch=main)
run(${git} -C ${repository} add .)
run(${git} -C ${repository} -c user.name=test -c user.email= commit --message=Snapshot)

# Unoptimized code with no debugging information is the quickest to compile.
set(parent ${SCRATCH}/parent)
configure_consumer(${parent} -DTWINVEC_REPOSITORY=file://${repository} -DBUILD_SHARED_LIBS=ON
  -DTWINVEC_CUDA=OFF -DTWINVEC_INSTALL=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=
  -DTWINVEC_WIDE_SIMD=OFF -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
run(${CMAKE_COMMAND} --build ${parent} --parallel ${cores})
run_consumer(${parent}/consumer)

file(STRINGS ${parent}/compile_commands.json command REGEX "\"command\".*consumer/main\\.cpp")
string(REGEX MATCHALL " -[^ ]+" leaked "${command}")
list(FILTER leaked EXCLUDE REGEX "^ -(c|o|std=.*|I.*/twinvec-src/include)$")
if(leaked OR NOT command)
  message(FATAL_ERROR "the parent's source should get only a standard and a path: ${command}")
endif()

install_and_move(${parent} Debug)
file(REMOVE_RECURSE ${parent})
consume_with_find_package()

# Every symbol must belong to a function or a class that a header marks with TWINVEC_API.
set(names "")
file(GLOB_RECURSE headers ${prefix}/include/*.hpp)
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "class TWINVEC_API [a-z0-9_]+|\nTWINVEC_API [^(\n]+\\(" marked "${text}")
  list(TRANSFORM marked REPLACE "^.* ([a-z0-9_]+)\\(?$" "\\1")
  list(APPEND names ${marked})
endforeach()
list(JOIN names "|" names)

file(GLOB_RECURSE libraries ${prefix}/libtwinvec.so ${prefix}/libtwinvec_mpi.so)
run(${NM} --dynamic --defined-only --demangle --portability ${libraries})
string(REGEX REPLACE "[][]" " " output "${output}")  # Brackets would upset CMake's lists.
string(REPLACE "\n" ";" strays "${output}")
list(FILTER strays EXCLUDE REGEX
  "^$|\\.so:$|^([a-z ]+ for )?twinvec::(mpi::)?(detail::)?(${names})[:( ]")
if(strays OR NOT output MATCHES "twinvec::detail::dot\\(")
  list(JOIN strays "\n" strays)
  message(FATAL_ERROR "the exports are not the interface:\n${strays}")
endif()
file(REMOVE_RECURSE ${SCRATCH})
