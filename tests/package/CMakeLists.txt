# Uses the library as a user's project would. Nothing here builds the library again.

find_program(TWINVEC_GCC NAMES g++)
find_program(TWINVEC_CLANG NAMES clang++ clang++-22)
find_program(TWINVEC_PKG_CONFIG NAMES pkg-config)

function(add_package_test name way compiler)
  add_test(NAME package_${name} COMMAND ${CMAKE_COMMAND}
    -DWAY=${way} -DCOMPILER=${compiler} -DPKG_CONFIG=${TWINVEC_PKG_CONFIG}
    -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG>
    -DLIBDIR=${CMAKE_INSTALL_LIBDIR} -DGENERATOR=${CMAKE_GENERATOR}
    -DNVCC=$<$<BOOL:${TWINVEC_HAS_CUDA}>:${CMAKE_CUDA_COMPILER}>
    -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${name} -P ${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake)
  set_tests_properties(package_${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")
endfunction()

add_package_test(gcc find_package ${TWINVEC_GCC})
add_package_test(clang find_package ${TWINVEC_CLANG})
add_package_test(pkg_config pkg_config ${CMAKE_CXX_COMPILER})
add_package_test(fetch_content_configures fetch_content ${CMAKE_CXX_COMPILER})
