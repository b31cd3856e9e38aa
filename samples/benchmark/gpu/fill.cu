#include "fill.hpp"

#include "status.hpp"

namespace benchmark {
namespace {

template <class T>
__global__ void fill_kernel(T* parts, std::size_t count, recipe data) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) parts[i] = element<T>(data, i, count);
}

}  // namespace

void fill_on_device(cudaStream_t stream, part_pointer first, std::size_t count,
                    const recipe& data) {
  constexpr unsigned threads = 256;
  const auto blocks = static_cast<unsigned>((count + threads - 1) / threads);
  std::visit([&](auto* parts) { fill_kernel<<<blocks, threads, 0, stream>>>(parts, count, data); },
             first);
  require(cudaGetLastError());
}

}  // namespace benchmark
