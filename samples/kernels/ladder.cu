#include <algorithm>
#include <memory>
#include <twinvec/vector.hpp>

#include "../support/cuda_status.hpp"
#include "ladder.cuh"
#include "ladder.hpp"

namespace sample::ladder {
namespace {

/// A thread for each element, or only as many as run at once.
enum class grid { covers_the_data, fills_the_card };

/// How many blocks of `kernel` the card runs at once.
template <class Kernel>
std::size_t resident_blocks(int device, Kernel kernel) {
  int multiprocessors = 0;
  int blocks_each = 0;
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device),
             "counting multiprocessors");
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, block_size, 0),
             "asking for a kernel's occupancy");
  return static_cast<std::size_t>(multiprocessors) * static_cast<std::size_t>(blocks_each);
}

std::shared_ptr<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreate(&event), "making an event");
  return {event, cudaEventDestroy};
}

}  // namespace

template <class T>
std::vector<step> steps(twinvec::context& ctx, const T* x, std::size_t n, T* total) {
  cudaStream_t stream = ctx.stream();
  const std::size_t to_cover = (n + block_size - 1) / block_size;
  const auto to_fill = [&](auto kernel) {
    return std::min(to_cover, resident_blocks(ctx.device(), kernel));
  };

  std::vector<step> ladder;
  using kernel_pointer = void (*)(const T*, std::size_t, T*);
  const auto add = [&](const char* name, kernel_pointer kernel, grid shape) {
    const auto blocks =
        static_cast<unsigned>(shape == grid::fills_the_card ? to_fill(kernel) : to_cover);
    const auto run = [=] {
      check_cuda(cudaMemsetAsync(total, 0, sizeof(T), stream), "clearing the total");
      kernel<<<blocks, block_size, 0, stream>>>(x, n, total);
      check_cuda(cudaGetLastError(), "launching a sum");
    };
    ladder.push_back({name, run});
  };
  add("atomicAdd for each element", atomic_per_element<T>, grid::covers_the_data);
  add("a tree in shared memory", shared_memory_tree<T>, grid::covers_the_data);
  add("warp shuffles", warp_shuffles<T>, grid::covers_the_data);
  add("a grid-stride loop", grid_stride_loop<T>, grid::fills_the_card);
  add("16-byte loads", wide_loads<1, T>, grid::fills_the_card);
  add("four loads in flight", wide_loads<4, T>, grid::fills_the_card);

  const auto blocks = static_cast<unsigned>(to_fill(last_block_merges<T>));
  const auto block_sums = std::make_shared<twinvec::vector<T>>(ctx, std::size_t{blocks});
  const auto tickets = std::make_shared<twinvec::vector<unsigned>>(ctx, std::size_t{1});
  const auto run = [=] {
    last_block_merges<T>
        <<<blocks, block_size, 0, stream>>>(x, n, total, block_sums->data(), tickets->data());
    check_cuda(cudaGetLastError(), "launching a sum");
  };
  ladder.push_back({"the last block merges", run});
  return ladder;
}

template std::vector<step> steps(twinvec::context&, const float*, std::size_t, float*);
template std::vector<step> steps(twinvec::context&, const double*, std::size_t, double*);

double gpu_seconds(cudaStream_t stream, const std::function<void()>& work) {
  constexpr std::size_t most_runs = 21;
  constexpr double enough_seconds = 0.2;
  const auto start = make_event();
  const auto stop = make_event();
  std::vector<double> times;
  for (double spent = 0; times.size() < most_runs && spent < enough_seconds;) {
    check_cuda(cudaEventRecord(start.get(), stream), "recording an event");
    work();
    check_cuda(cudaEventRecord(stop.get(), stream), "recording an event");
    check_cuda(cudaEventSynchronize(stop.get()), "running a sum");
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "reading a time");
    times.push_back(milliseconds / 1e3);
    spent += times.back();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace sample::ladder
