#pragma once

#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <cub/device/device_reduce.cuh>

#include "policy.cuh"

namespace twinvec::detail::on_thrust {

namespace cub = CUB_NS_QUALIFIER;

/// CUB's reduction operator: the accumulator is its value type.
struct merged {
  template <class Accumulator>
  __host__ __device__ Accumulator operator()(Accumulator left, const Accumulator& right) const {
    left.merge(right);
    return left;
  }
};

/// Turns an item's number into its accumulator. An item is many packs, so that CUB's merges are
/// rare and its loads wide. The elements outside whole tiles follow as items of their own.
template <class Fold>
struct fold_item {
  using accumulator = typename Fold::accumulator;
  /// A tile is `depth` packs for each of a group of items, which makes a warp's loads contiguous.
  static constexpr std::int64_t group = 32;
  static constexpr int depth = access<Fold>::inputs == 1 ? 8 : access<Fold>::inputs <= 3 ? 4 : 1;
  static constexpr std::int64_t width = access<Fold>::width;
  static constexpr std::int64_t tile_elements = group * depth * width;

  Fold fold;
  operands_of<Fold> data;
  std::int64_t head;
  std::int64_t tiles;
  std::int64_t groups;

  fold_item(const engine& machine, const reduce_job<Fold>& job) : fold{job.fold}, data{job.data} {
    // CUB's last step merges the blocks slowly, so there are just enough items for a few waves of
    // blocks. Only speed depends on how well these two describe CUB's tuning.
    constexpr std::int64_t threads_per_block = 256;
    constexpr std::int64_t accumulator_bytes_per_thread = 64;
    constexpr std::int64_t groups_per_block =
        threads_per_block / group *
        greater<std::int64_t>(accumulator_bytes_per_thread / sizeof(accumulator), 1);
    constexpr std::int64_t blocks_per_multiprocessor = 16;
    const split parts = access<Fold>::find_packs(data);
    head = parts.head;
    tiles = parts.packs / (group * depth);
    groups = lesser(tiles, groups_per_block * blocks_per_multiprocessor * machine.multiprocessors);
  }

  [[nodiscard]] std::int64_t items() const {
    return groups * group + data.size - tiles * tile_elements;
  }

  __host__ __device__ accumulator operator()(std::int64_t item) const {
    // Arguments past 128 bytes go through the stack. CUB makes few copies for such wide folds.
    if constexpr (sizeof(fold_item) > 128) {
      return total_of(item);
    } else {
      return call(*this, item);
    }
  }

 private:
  /// CUB's unrolled tiles would otherwise hold dozens of copies of this.
  TWINVEC_OUT_OF_LINE static accumulator call(fold_item self, std::int64_t item) {
    return self.total_of(item);
  }

  [[nodiscard]] TWINVEC_HOST_DEVICE accumulator total_of(std::int64_t item) const {
    accumulator total = accumulator::identity();
    const auto add = [&](std::int64_t i, auto... x) { return fold(total, i, x...); };
    if (const std::int64_t loose = item - groups * group; loose >= 0) {
      const std::int64_t i = loose < head ? loose : loose + tiles * tile_elements;
      slice<Fold, false>::load(data, i).apply(data, i, add);
      return total;
    }
    TWINVEC_NO_UNROLL
    for (std::int64_t tile = item / group; tile < tiles; tile += groups) {
      const std::int64_t first = head + tile * tile_elements + item % group * width;
      slice<Fold, true> packs[depth];
      TWINVEC_UNROLL
      for (int k = 0; k < depth; ++k) {
        packs[k] = slice<Fold, true>::load(data, first + k * group * width);
      }
      TWINVEC_UNROLL
      for (int k = 0; k < depth; ++k) packs[k].apply(data, first + k * group * width, add);
    }
    return total;
  }
};

/// Sits in CUB's output iterator, so the total is finished with no further launch.
template <class Accumulator>
struct deliver_total {
  delivery to;
  __host__ __device__ int operator()(const Accumulator& total) const {
    call(to, total);
    return 0;
  }
  TWINVEC_OUT_OF_LINE static void call(delivery to, Accumulator total) { to.deliver(total); }
};

template <class Fold>
void reduce_with_cub(engine& machine, const reduce_job<Fold>& job) {
  using accumulator = typename Fold::accumulator;
  const fold_item<Fold> fold{machine, job};
  const auto output = thrust::make_transform_output_iterator(thrust::make_discard_iterator(),
                                                             deliver_total<accumulator>{job.to});
  std::size_t scratch_bytes = engine::scratch_bytes;
  with_policy(machine, [&](const auto&) {
    check_cuda(cub::DeviceReduce::TransformReduce(machine.scratch, scratch_bytes, indices{0},
                                                  output, fold.items(), merged{}, fold,
                                                  accumulator::identity(), machine.stream),
               "running cub::DeviceReduce");
  });
}

/// The library adds an overload for one job, in inner_product.cuh.
template <class Fold>
void run(engine& machine, const reduce_job<Fold>& job) {
  reduce_with_cub(machine, job);
}

}  // namespace twinvec::detail::on_thrust
