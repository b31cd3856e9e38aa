# A project in C links the drop-in BLAS on a machine with no CUDA toolkit.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

install_and_move(${BUILD} "${CONFIG}")
set(consumer ${SCRATCH}/source)
file(WRITE ${consumer}/CMakeLists.txt [[
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)
set(CMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit ON)
find_package(twinvec REQUIRED COMPONENTS blas)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE twinvec::blas)
]])
file(WRITE ${consumer}/main.c [[
double cblas_ddot(int n, const double* x, int incx, const double* y, int incy);
int main(void) {
  const double x[] = {1e100, 1.5, -1e100}, y[] = {2, 2, 2};
  return cblas_ddot(3, x, 1, y, 1) == 3 ? 0 : 1;
}
]])
consume_with_find_package()
file(REMOVE_RECURSE ${SCRATCH})
