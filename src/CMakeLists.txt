find_package(OpenMP REQUIRED COMPONENTS CXX)

# Appends to `sources` a file that instantiates a back end's loops for the given families of jobs.
function(twinvec_add_loops sources backend)
  set(space ${backend})
  set(suffix cuh)
  set(language cu)
  if(backend STREQUAL cpu)
    set(suffix hpp)
    set(language cpp)
  elseif(backend STREQUAL thrust)
    set(space on_thrust)
  endif()
  foreach(family IN LISTS ARGN)
    string(REGEX REPLACE "^(reduce|exact|rows).*" reductions list ${family})
    configure_file(call/loops.cpp.in loops/${backend}_${family}.inc @ONLY)
    string(APPEND text "#include \"${backend}_${family}.inc\"  // NOLINT\n")
  endforeach()
  set(file ${CMAKE_CURRENT_BINARY_DIR}/loops/${backend}_${ARGV2}.${language})
  file(CONFIGURE OUTPUT ${file} CONTENT "${text}")
  set(${sources} ${${sources}} ${file} PARENT_SCOPE)
endfunction()

# The library is two sets of objects, so that tests can replace the first with stand-ins.
if(TWINVEC_HAS_CUDA)
  # Each file pays for its headers, so families share files. The slowest to compile come first.
  twinvec_add_loops(gpu_loops thrust reduce rows)
  twinvec_add_loops(gpu_loops raw rows exact_rows)
  twinvec_add_loops(gpu_loops thrust exact exact_rows)
  twinvec_add_loops(gpu_loops raw reduce exact)
  twinvec_add_loops(gpu_loops thrust map scan scatter)
  twinvec_add_loops(gpu_loops raw map scan scatter)
  add_library(twinvec_gpu_objects OBJECT ${gpu_loops} runtime/gpu_cuda.cpp runtime/probe.cu)
  target_link_libraries(twinvec_gpu_objects PRIVATE CCCL::CCCL CUDA::toolkit)
  # Our Thrust gets a namespace of its own, apart from any other version in the same program.
  # One offset type saves a second copy of each of its kernels.
  target_compile_definitions(twinvec_gpu_objects PRIVATE
    THRUST_CUB_WRAPPED_NAMESPACE=twinvec_cccl THRUST_FORCE_64_BIT_OFFSET_TYPE)
  target_compile_options(twinvec_gpu_objects PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all;-Xcompiler=-O1>")
  # CUB leaves ptxas free to give a first pass so many registers that only one block is resident.
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/loops/thrust_reduce.cu PROPERTIES
    COMPILE_OPTIONS -Xptxas=--minnctapersm=2)
else()
  add_library(twinvec_gpu_objects OBJECT runtime/gpu_absent.cpp)
endif()

# On a CPU, the families that reduce have most of their code in common.
twinvec_add_loops(cpu_loops cpu reduce exact rows exact_rows)
twinvec_add_loops(cpu_loops cpu map scan scatter)

# The SIMD kernels, once for each instruction set. runtime/instructions.cpp chooses among them.
set(instruction_sets baseline)
option(TWINVEC_WIDE_SIMD "On x86-64, also build the cpu back end for AVX2 and AVX-512" ON)
if(TWINVEC_WIDE_SIMD AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  set(TWINVEC_HAS_WIDE_SIMD ON PARENT_SCOPE)
  set(simd_definitions TWINVEC_WITH_WIDE_SIMD)
  list(PREPEND instruction_sets avx512 avx2)
  set(avx2_flags -mavx2 -mfma -mf16c -mbmi2)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()
# Inlining keeps the sets' code apart, so only a Debug build of one set leaves them unoptimized. The
# maps alone need the compiler to vectorize them. Without errno, a square root is one instruction.
set(optimized "$<OR:$<BOOL:${simd_definitions}>,$<NOT:$<CONFIG:Debug>>>")
set(sum_flags $<${optimized}:-O2> -fno-math-errno)
set(map_flags $<${optimized}:-O3> -fno-math-errno)
foreach(kind sum map)
  foreach(set IN LISTS instruction_sets)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/loops/simd_${kind}_${set}.cpp)
    configure_file(call/kernels.cpp.in ${file} @ONLY)
    set_source_files_properties(${file} PROPERTIES COMPILE_DEFINITIONS TWINVEC_SIMD=${set}
      COMPILE_OPTIONS "${${kind}_flags};${${set}_flags}")
    list(APPEND cpu_loops ${file})
  endforeach()
endforeach()

add_library(twinvec_host_objects OBJECT ${cpu_loops}
  api/buffer.cpp api/context.cpp api/elementwise.cpp api/exact_sum.cpp api/fused.cpp
  api/matvec.cpp api/options.cpp api/reductions.cpp api/rotations.cpp api/scan.cpp api/scatter.cpp
  api/transform.cpp
  call/batch_call.cpp call/call.cpp call/csr.cpp call/joined.cpp call/matrix_overlap.cpp
  call/mirror.cpp call/overlap.cpp call/reduction.cpp call/row_argument.cpp call/scan_call.cpp
  call/scatter_call.cpp call/scatter_memory.cpp call/scatter_products.cpp
  call/scatter_rounds.cpp call/staged_batch.cpp call/staging.cpp
  runtime/context_state.cpp runtime/driver_lookup.cpp runtime/host_memory.cpp
  runtime/instructions.cpp runtime/temporary.cpp runtime/threads.cpp)
target_link_libraries(twinvec_host_objects PRIVATE OpenMP::OpenMP_CXX)
target_compile_definitions(twinvec_host_objects PRIVATE ${simd_definitions})
# Packs are loaded through pointers of other types.
target_compile_options(twinvec_host_objects PRIVATE -fno-strict-aliasing)
# Their headers take longer to compile than most of them do.
set_target_properties(twinvec_host_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
set_source_files_properties(${cpu_loops} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(TWINVEC_HAS_CUDA)
  target_compile_definitions(twinvec_host_objects PRIVATE TWINVEC_WITH_GPU)
  find_path(TWINVEC_NVTX_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(TWINVEC_NVTX_DIR)
    target_compile_definitions(twinvec_host_objects PRIVATE TWINVEC_NVTX)
    target_include_directories(twinvec_host_objects SYSTEM PRIVATE ${TWINVEC_NVTX_DIR})
  endif()
endif()

foreach(objects twinvec_host_objects twinvec_gpu_objects)
  twinvec_compile_options(${objects})
  target_include_directories(${objects} PRIVATE ${PROJECT_SOURCE_DIR}/include .)
  set_target_properties(${objects} PROPERTIES POSITION_INDEPENDENT_CODE ON
    CUDA_SEPARABLE_COMPILATION OFF  # A parent's choice would slow our kernels, and leave them unlinked.
    CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endforeach()

add_library(twinvec $<TARGET_OBJECTS:twinvec_gpu_objects> $<TARGET_OBJECTS:twinvec_host_objects>)
add_library(twinvec::twinvec ALIAS twinvec)
set_target_properties(twinvec PROPERTIES LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(twinvec PUBLIC cxx_std_20)
target_include_directories(twinvec PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(twinvec PRIVATE ${OpenMP_CXX_LIBRARIES} ${CMAKE_DL_LIBS})
if(TWINVEC_HAS_CUDA)
  target_link_libraries(twinvec PRIVATE CUDA::cudart_static)
endif()

option(TWINVEC_BLAS "Build libtwinvec_blas.so, the drop-in level 1 BLAS" ${PROJECT_IS_TOP_LEVEL})
if(TWINVEC_BLAS)
  add_subdirectory(blas)
endif()
