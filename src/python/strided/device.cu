#include <cuda_runtime.h>

#include <optional>

#include <twinvec/detail/loop/engine.hpp>

#include "device.hpp"
#include "last_steps.hpp"

namespace twinvec::python::device {

namespace {

using detail::check_cuda;

constexpr int block_threads = 256;
/// With fewer loads in flight, a thread leaves the memory idle.
constexpr int thread_elements = 4;
constexpr unsigned block_elements = block_threads * thread_elements;

/// A launch counts its elements in 32 bits, which divide several times faster than 64.
constexpr int launch_bits = 30;

struct paired_axes {
  unsigned elements;
  int count;
  struct {
    unsigned size;
    std::int64_t from;
    std::int64_t to;
  } at[launch_bits];  ///< Each has at least two elements.
};

struct alignas(16) pack {
  std::uint64_t words[2];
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
    const unsigned first = blockIdx.x * block_elements + threadIdx.x;
    unsigned rest[thread_elements];
    TWINVEC_UNROLL
    for (int i = 0; i < thread_elements; ++i) {
      rest[i] = first + i * block_threads;
      count += rest[i] < dims.elements ? 1 : 0;
      from.at[i] = job.from.data;
      to.at[i] = job.to.data;
    }
    TWINVEC_NO_UNROLL
    for (int k = dims.count - 1; k >= 0; --k) {
      const auto [size, from_stride, to_stride] = dims.at[k];
      TWINVEC_UNROLL
      for (int i = 0; i < thread_elements; ++i) {
        const unsigned above = k == 0 ? 0 : rest[i] / size;
        const unsigned index = rest[i] - above * size;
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

void launch_conversion(void (*kernel)(conversion, paired_axes), conversion job, const axes& from,
                       const axes& to, stream_handle stream) {
  const boxes parts{from, std::int64_t{1} << launch_bits};
  const elements source = job.from;
  const elements target = job.to;
  for (std::int64_t part = 0; part < parts.count(); ++part) {
    const layout in = parts.cut(source, from, part);
    const layout out = parts.cut(target, to, part);
    paired_axes dims{static_cast<unsigned>(size_of(in.dims)), 0, {}};
    for (std::size_t k = 0; k < from.size(); ++k) {
      const auto size = static_cast<unsigned>(in.dims[k].size);
      if (size > 1) dims.at[dims.count++] = {size, from[k].stride, to[k].stride};
    }
    job.from = in;
    job.to = out;
    launch(kernel, (dims.elements + block_elements - 1) / block_elements, block_threads, stream,
           job, dims);
  }
}

/// The same bytes as packs, if the last axis is made of whole, aligned ones.
std::optional<axes> in_packs(const elements& x, axes dims) {
  const std::int64_t bytes = about(x.type).bytes;
  if (dims.empty() || dims.back().stride != bytes) return std::nullopt;
  constexpr std::int64_t width = sizeof(pack);
  std::int64_t offsets = reinterpret_cast<std::intptr_t>(x.data) | dims.back().size * bytes;
  dims.back() = {dims.back().size * bytes / width, width};
  for (const axis& one : dims) offsets |= one.stride;
  return offsets % width == 0 ? std::optional{dims} : std::nullopt;
}

}  // namespace

void queue_conversion(const conversion& job, const axes& from, const axes& to,
                      stream_handle stream) {
  const auto copy = [&](auto value) {
    const std::optional<axes> packs_from = in_packs(job.from, from);
    const std::optional<axes> packs_to = in_packs(job.to, to);
    if (packs_from && packs_to) {
      return launch_conversion(copy_kernel<pack>, job, *packs_from, *packs_to, stream);
    }
    launch_conversion(copy_kernel<decltype(value)>, job, from, to, stream);
  };
  choose_way(job, copy, [&](auto value) {
    launch_conversion(convert_kernel<decltype(value)>, job, from, to, stream);
  });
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
