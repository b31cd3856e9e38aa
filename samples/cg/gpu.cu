#include <memory>

#include "../support/cuda_status.hpp"
#include "gpu.hpp"

namespace sample::cg::gpu {
namespace {

constexpr unsigned rows_per_block = 256;

/// One thread a row, which fixes the order of its terms. A warp's rows lie side by side, so what
/// one thread's load brings into the cache, its neighbours use.
template <class T>
__global__ void multiply_rows(sparse_view<T> a, const T* __restrict__ x, T* __restrict__ y) {
  const std::size_t row = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row < a.rows) y[row] = a.row_times(row, x);
}

template <class T>
__global__ void step_kernel(scalars<T>* numbers) {
  numbers->choose_step();
}

template <class T>
__global__ void direction_kernel(scalars<T>* numbers) {
  numbers->choose_direction();
}

}  // namespace

template <class T>
void multiply(cudaStream_t stream, sparse_view<T> a, const T* x, T* y) {
  if (a.rows == 0) return;
  const auto blocks = static_cast<unsigned>((a.rows + rows_per_block - 1) / rows_per_block);
  multiply_rows<<<blocks, rows_per_block, 0, stream>>>(a, x, y);
  check_cuda(cudaGetLastError(), "launching the sparse product");
}

template <class T>
void choose_step(cudaStream_t stream, scalars<T>* numbers) {
  step_kernel<<<1, 1, 0, stream>>>(numbers);
  check_cuda(cudaGetLastError(), "launching choose_step");
}

template <class T>
void choose_direction(cudaStream_t stream, scalars<T>* numbers) {
  direction_kernel<<<1, 1, 0, stream>>>(numbers);
  check_cuda(cudaGetLastError(), "launching choose_direction");
}

std::function<void()> capture(cudaStream_t stream, const std::function<void()>& work) {
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "starting a graph");
  cudaGraph_t recorded = nullptr;
  try {
    work();
  } catch (...) {
    if (cudaStreamEndCapture(stream, &recorded) == cudaSuccess) cudaGraphDestroy(recorded);
    throw;
  }
  check_cuda(cudaStreamEndCapture(stream, &recorded), "recording a graph");

  cudaGraphExec_t ready = nullptr;
  const cudaError_t built = cudaGraphInstantiate(&ready, recorded, 0);
  cudaGraphDestroy(recorded);
  check_cuda(built, "building a graph");
  return [stream, graph = std::shared_ptr<CUgraphExec_st>{ready, cudaGraphExecDestroy}] {
    check_cuda(cudaGraphLaunch(graph.get(), stream), "launching a graph");
  };
}

template void multiply(cudaStream_t, sparse_view<float>, const float*, float*);
template void multiply(cudaStream_t, sparse_view<double>, const double*, double*);
template void choose_step(cudaStream_t, scalars<float>*);
template void choose_step(cudaStream_t, scalars<double>*);
template void choose_direction(cudaStream_t, scalars<float>*);
template void choose_direction(cudaStream_t, scalars<double>*);

}  // namespace sample::cg::gpu
