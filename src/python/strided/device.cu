#include <cuda_runtime.h>

#include <algorithm>

#include <twinvec/detail/loop/engine.hpp>

#include "device.hpp"
#include "last_steps.hpp"

namespace twinvec::python::device {

namespace {

using detail::check_cuda;

constexpr int block_threads = 256;
/// With fewer loads in flight, a thread leaves the memory idle.
constexpr int thread_elements = 4;
constexpr std::int64_t block_elements = std::int64_t{block_threads} * thread_elements;

struct paired_axes {
  /// Each has at least two elements.
  static constexpr int most = 63;

  std::int64_t elements;
  int count;
  struct {
    std::int64_t size;
    std::int64_t from;
    std::int64_t to;
  } at[most];
};

struct addresses {
  char* at[thread_elements];

  template <class T, class F>
  TWINVEC_HOST_DEVICE void for_each(int count, const F& f) const {
    TWINVEC_UNROLL
    for (int i = 0; i < thread_elements; ++i) {
      if (i < count) f(i, at[i]);
    }
  }
};

/// One thread's elements, which lie a block apart.
struct share {
  addresses from;
  addresses to;
  int count = 0;

  __device__ share(const conversion& job, const paired_axes& dims) {
    const std::int64_t first = blockIdx.x * block_elements + threadIdx.x;
    std::uint64_t rest[thread_elements];
    TWINVEC_UNROLL
    for (int i = 0; i < thread_elements; ++i) {
      rest[i] = first + std::int64_t{i} * block_threads;
      count += static_cast<std::int64_t>(rest[i]) < dims.elements ? 1 : 0;
      from.at[i] = job.from.data;
      to.at[i] = job.to.data;
    }
    TWINVEC_NO_UNROLL
    for (int k = dims.count - 1; k >= 0; --k) {
      const auto [size, from_stride, to_stride] = dims.at[k];
      TWINVEC_UNROLL
      for (int i = 0; i < thread_elements; ++i) {
        const std::uint64_t above = k == 0 ? 0 : rest[i] / size;
        const auto index = static_cast<std::int64_t>(rest[i] - above * size);
        from.at[i] += index * from_stride;
        to.at[i] += index * to_stride;
        rest[i] = above;
      }
    }
  }
};

template <class T>
__global__ void copy_kernel(conversion job, const __grid_constant__ paired_axes dims) {
  const share mine{job, dims};
  T values[thread_elements];
  mine.from.for_each<T>(mine.count, [&](int i, const char* at) { values[i] = load<T>(at); });
  mine.to.for_each<T>(mine.count, [&](int i, char* at) { store(at, values[i]); });
}

template <class Value>
__global__ void convert_kernel(conversion job, const __grid_constant__ paired_axes dims) {
  const share mine{job, dims};
  const unsigned nans = convert_run<Value, thread_elements>(job, mine.count, mine.from, mine.to);
  if (nans != 0) atomicAdd(job.nans, static_cast<unsigned long long>(nans));
}

template <class Step>
__global__ void step_kernel(Step step) {
  step();
}

template <class... Arguments>
void launch(void (*kernel)(Arguments...), std::int64_t blocks, int threads, stream_handle stream,
            Arguments... arguments) {
  void* pointers[] = {&arguments...};
  check_cuda(cudaLaunchKernel(kernel, static_cast<unsigned>(blocks), threads, pointers, 0, stream),
             "launching a kernel");
}

}  // namespace

void queue_conversion(const conversion& job, const axes& from, const axes& to,
                      stream_handle stream) {
  paired_axes dims{size_of(from), static_cast<int>(from.size()), {}};
  for (int k = 0; k < dims.count; ++k) dims.at[k] = {from[k].size, from[k].stride, to[k].stride};
  const std::int64_t blocks = (dims.elements + block_elements - 1) / block_elements;
  const auto run = [&](auto* kernel) { launch(kernel, blocks, block_threads, stream, job, dims); };
  choose_way(
      job, [&](auto value) { run(&copy_kernel<decltype(value)>); },
      [&](auto value) { run(&convert_kernel<decltype(value)>); });
}

template <class Step>
void queue_step(const Step& step, stream_handle stream) {
  launch(&step_kernel<Step>, 1, 1, stream, step);
}

template void queue_step(const round_totals&, stream_handle);
template void queue_step(const add_integers&, stream_handle);
template void queue_step(const pick_index&, stream_handle);

std::uint64_t capture_of(stream_handle stream) {
  if (stream == cudaStreamLegacy) return 0;  // NOLINT(performance-no-int-to-ptr)
  cudaStreamCaptureStatus status{};
  unsigned long long number = 0;
  check_cuda(cudaStreamGetCaptureInfo(stream, &status, &number), "asking about a capture");
  return status == cudaStreamCaptureStatusActive ? number + 1 : 0;
}

void set_when_graph_ends(std::atomic<bool>& flag, stream_handle stream) {
  constexpr const char* doing = "giving a graph its workspace";
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  check_cuda(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph), doing);
  const auto set = [](void* ended) { *static_cast<std::atomic<bool>*>(ended) = true; };
  cudaUserObject_t object = nullptr;
  check_cuda(cudaUserObjectCreate(&object, &flag, +set, 1, cudaUserObjectNoDestructorSync), doing);
  check_cuda(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove), doing);
}

void wait() { check_cuda(cudaDeviceSynchronize(), "waiting for the device"); }

}  // namespace twinvec::python::device
