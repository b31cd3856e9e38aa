# It holds its own copy of the library, so that one file is all there is to preload.
add_library(twinvec_blas SHARED placement.cpp symbols.cpp
  $<TARGET_OBJECTS:twinvec_gpu_objects> $<TARGET_OBJECTS:twinvec_host_objects>)
add_library(twinvec::blas ALIAS twinvec_blas)
twinvec_compile_options(twinvec_blas)
target_compile_options(twinvec_blas PRIVATE -fno-math-errno -fno-strict-aliasing)
target_compile_definitions(twinvec_blas PRIVATE ${simd_definitions})
target_include_directories(twinvec_blas PRIVATE ${PROJECT_SOURCE_DIR}/include ..)
target_link_libraries(twinvec_blas PRIVATE ${OpenMP_CXX_LIBRARIES} ${CMAKE_DL_LIBS})
if(TWINVEC_HAS_CUDA)
  target_link_libraries(twinvec_blas PRIVATE CUDA::cudart_static)
endif()

# OpenMP's threads outlive a dlclose, so the code that they run has to stay.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(twinvec_blas PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(twinvec_blas PROPERTIES LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
