#pragma once
// A sum on the GPU in seven steps, from the plainest kernel to a tuned one. Each changes one thing.
// All but the last add to *total, which must start at zero.

#include <cstddef>

namespace sample::ladder {

inline constexpr unsigned block_size = 256;
inline constexpr unsigned warp_size = 32;

__device__ inline std::size_t thread_in_grid() {
  return std::size_t{blockIdx.x} * block_size + threadIdx.x;
}

__device__ inline std::size_t threads_in_grid() { return std::size_t{gridDim.x} * block_size; }

/// Step 1. One element a thread, and every thread queues for the same address.
template <class T>
__global__ void atomic_per_element(const T* x, std::size_t n, T* total) {
  const std::size_t i = thread_in_grid();
  if (i < n) atomicAdd(total, x[i]);
}

/// Step 2, the textbook kernel. A block halves its values in shared memory until one is left, so
/// only one thread in 256 queues.
template <class T>
__global__ void shared_memory_tree(const T* x, std::size_t n, T* total) {
  __shared__ T values[block_size];
  const std::size_t i = thread_in_grid();
  values[threadIdx.x] = i < n ? x[i] : 0;
  for (unsigned half = block_size / 2; half > 0; half /= 2) {
    __syncthreads();  // The other half was written by other threads.
    if (threadIdx.x < half) values[threadIdx.x] += values[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, values[0]);
}

/// The threads of a warp read each other's registers, with no memory and no barrier.
template <class T>
__device__ T warp_sum(T value) {
  for (unsigned half = warp_size / 2; half > 0; half /= 2) {
    value += __shfl_down_sync(0xffffffff, value, half);
  }
  return value;
}

/// The block's sum, in thread 0, with one barrier where the tree had eight.
template <class T>
__device__ T block_sum(T value) {
  __shared__ T warp_sums[block_size / warp_size];
  value = warp_sum(value);
  if (threadIdx.x % warp_size == 0) warp_sums[threadIdx.x / warp_size] = value;
  __syncthreads();
  if (threadIdx.x >= warp_size) return 0;
  return warp_sum(threadIdx.x < block_size / warp_size ? warp_sums[threadIdx.x] : T{0});
}

/// Step 3. Shuffles in place of the tree.
template <class T>
__global__ void warp_shuffles(const T* x, std::size_t n, T* total) {
  const std::size_t i = thread_in_grid();
  const T sum = block_sum(i < n ? x[i] : T{0});
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

/// Step 4. Only as many blocks as the card runs at once, each thread striding through the data.
/// A block then reduces once for thousands of loads, not for each one.
template <class T>
__global__ void grid_stride_loop(const T* x, std::size_t n, T* total) {
  T sum = 0;
#pragma unroll 1  // Or the compiler would take step 6 for us.
  for (std::size_t i = thread_in_grid(); i < n; i += threads_in_grid()) sum += x[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

/// What one thread can load with one instruction.
template <class T>
struct alignas(16) pack {
  static constexpr unsigned size = 16 / sizeof(T);
  T values[size];
};

/// One thread's share of x, which must be aligned as a pack is. Memory's bandwidth is the bytes in
/// flight over its latency, so a thread asks for `InFlight` packs before it waits for the first.
template <unsigned InFlight, class T>
__device__ T thread_sum(const T* x, std::size_t n) {
  const auto* packs = reinterpret_cast<const pack<T>*>(x);
  const std::size_t pack_count = n / pack<T>::size;
  T sum = 0;
#pragma unroll 1
  for (std::size_t i = thread_in_grid(); i < pack_count; i += InFlight * threads_in_grid()) {
    pack<T> loaded[InFlight] = {};
    for (unsigned k = 0; k < InFlight; ++k) {
      const std::size_t at = i + k * threads_in_grid();
      if (at < pack_count) loaded[k] = packs[at];
    }
    for (const pack<T>& each : loaded) {
      for (const T value : each.values) sum += value;
    }
  }
  const std::size_t left_over = pack_count * pack<T>::size + thread_in_grid();
  return left_over < n ? sum + x[left_over] : sum;
}

/// Steps 5 and 6. Loads of 16 bytes: one at a time, then four.
template <unsigned InFlight, class T>
__global__ void wide_loads(const T* x, std::size_t n, T* total) {
  const T sum = block_sum(thread_sum<InFlight>(x, n));
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

/// Step 7. Each block leaves its sum and draws a ticket, and the last one adds the sums up. Nothing
/// needs clearing first, and the order is fixed, so every run gives the same bits. `volatile` keeps
/// the reads of other blocks' sums out of this multiprocessor's cache.
template <class T>
__global__ void last_block_merges(const T* x, std::size_t n, T* total, volatile T* block_sums,
                                  unsigned* tickets) {
  __shared__ bool is_last;
  T sum = block_sum(thread_sum<4>(x, n));
  if (threadIdx.x == 0) {
    block_sums[blockIdx.x] = sum;
    __threadfence();  // Whoever sees the ticket gone must see the sum too.
    is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;  // Wraps to 0 for the next run.
    __threadfence();  // And the last block must not read the sums before it has its ticket.
  }
  __syncthreads();
  if (!is_last) return;

  sum = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += block_size) {
    sum += block_sums[block];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) *total = sum;
}

}  // namespace sample::ladder
