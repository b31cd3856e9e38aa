#include <thrust/system/cuda/execution_policy.h>
#include <thrust/tabulate.h>

#include "../support/cuda_status.hpp"
#include "hello.hpp"

namespace sample {
namespace {

__global__ void greet(greeting* greetings) {
  // Widened first: a grid can have more than 2^32 threads.
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  greetings[index] = {gridDim.x, blockIdx.x, blockDim.x, threadIdx.x, index};
}

}  // namespace

void greet_with_kernel(cudaStream_t stream, unsigned blocks, unsigned threads,
                       greeting* greetings) {
  greet<<<blocks, threads, 0, stream>>>(greetings);
  check_cuda(cudaGetLastError(), "launching greet");
}

void greet_with_thrust(cudaStream_t stream, unsigned blocks, unsigned threads,
                       greeting* greetings) {
  thrust::tabulate(thrust::cuda::par_nosync.on(stream), greetings,
                   greetings + std::size_t{blocks} * threads, greeting_at{blocks, threads});
}

}  // namespace sample
