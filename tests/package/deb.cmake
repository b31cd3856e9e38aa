# CPack's Debian package holds the library alone, and works wherever it is unpacked.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

need(dpkg_deb dpkg-deb)
run(${CPACK} --config ${BUILD}/CPackConfig.cmake -C "${CONFIG}" -G DEB -B ${SCRATCH})
file(GLOB package ${SCRATCH}/twinvec_*.deb)
run(${dpkg_deb} --extract ${package} ${SCRATCH}/unpacked)
move_to_prefix(${SCRATCH}/unpacked/usr)

file(GLOB_RECURSE strays RELATIVE ${prefix} ${prefix}/*)
list(FILTER strays EXCLUDE REGEX
  "^(include/twinvec/|share/doc/twinvec/|${LIBDIR}/(libtwinvec|cmake/twinvec/|pkgconfig/twinvec))")
if(strays)
  message(FATAL_ERROR "the package also holds ${strays}")
endif()
consume_with_find_package()
file(REMOVE_RECURSE ${SCRATCH})
