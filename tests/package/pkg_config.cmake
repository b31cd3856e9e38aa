# The flags from pkg-config are enough, also after the installed tree has been moved.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

need(pkg_config pkg-config)
install_and_move(${BUILD} "${CONFIG}")
set(ENV{PKG_CONFIG_PATH} ${prefix}/${LIBDIR}/pkgconfig)
run(${pkg_config} --cflags --libs twinvec)
separate_arguments(flags UNIX_COMMAND "${output}")
run(${COMPILER} -std=c++20 ${consumer}/main.cpp ${flags} -Wl,-rpath,${prefix}/${LIBDIR}
  -o ${SCRATCH}/consumer)
run_consumer(${SCRATCH}/consumer)
file(REMOVE_RECURSE ${SCRATCH})
