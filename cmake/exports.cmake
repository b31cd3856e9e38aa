# Hidden visibility leaves a few of the standard library's symbols exported. This hides those too.

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
foreach(library twinvec twinvec_mpi)
  if(TARGET ${library} AND BUILD_SHARED_LIBS)
    target_link_options(${library} PRIVATE LINKER:--version-script=${exports})
    set_property(TARGET ${library} APPEND PROPERTY LINK_DEPENDS ${exports})
  endif()
endforeach()
