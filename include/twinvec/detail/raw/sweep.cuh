#pragma once
// The loop at the heart of every reduction: one worker's share of the elements.

#include "launch.cuh"

namespace twinvec::detail::raw {

/// This thread is number `index` of `count` that share some elements.
struct worker {
  std::int64_t index;
  std::int64_t count;
};

/// Loads that a thread keeps in flight for each input. Four of 16 bytes, from 1024 threads on each
/// multiprocessor, cover the latency of HBM3; many inputs bring their own.
template <class Op>
inline constexpr int depth = access<Op>::inputs <= 2   ? 4
                             : access<Op>::inputs <= 4 ? 2
                                                       : 1;

/// Up to `Depth` slices, `me.count` apart so that a warp's loads are contiguous. All are asked for
/// before the first is used.
template <class Op, bool Packed, int Depth>
struct tile {
  using item = slice<Op, Packed>;
  item items[Depth];

  __device__ __forceinline__ void load(const operands_of<Op>& data, std::int64_t first,
                                       std::int64_t end, std::int64_t step) {
    TWINVEC_UNROLL
    for (int k = 0; k < Depth; ++k) {
      if (first + k * step < end) items[k] = item::load(data, first + k * step);
    }
  }

  template <class Visit>
  __device__ __forceinline__ void apply(const operands_of<Op>& data, std::int64_t first,
                                        std::int64_t end, std::int64_t step, Visit& visit) const {
    TWINVEC_UNROLL
    for (int k = 0; k < Depth; ++k) {
      if (first + k * step < end) items[k].apply(data, first + k * step, visit);
    }
  }
};

/// Visits the worker's share of [begin, end). With `Prefetch`, the next tile is on its way while
/// this one is worked on, for kernels that have too few threads to hide the wait.
template <class Op, bool Packed, int Depth, bool Prefetch, class Visit, class Prepare>
__device__ __forceinline__ void sweep_range(const operands_of<Op>& data, std::int64_t begin,
                                            std::int64_t end, worker me, Visit& visit,
                                            Prepare& prepare) {
  constexpr int lanes = slice<Op, Packed>::lanes;
  const std::int64_t step = me.count * lanes;
  std::int64_t first = begin + me.index * lanes;
  tile<Op, Packed, Depth> next{};
  if constexpr (Prefetch) next.load(data, first, end, step);
  TWINVEC_NO_UNROLL
  for (; first < end; first += Depth * step) {
    if constexpr (!Prefetch) next.load(data, first, end, step);
    const tile<Op, Packed, Depth> current = next;
    if constexpr (Prefetch) next.load(data, first + Depth * step, end, step);
    prepare(Depth * lanes);
    current.apply(data, first, end, step, visit);
  }
}

/// Calls visit(index, elements...) for the worker's share, in rising order, and prepare(n) before
/// each run of at most n elements.
template <class Op, bool Prefetch, class Visit, class Prepare>
__device__ __forceinline__ void sweep(const operands_of<Op>& data, split parts, worker me,
                                      Visit visit, Prepare prepare) {
  const std::int64_t tail = parts.head + parts.packs * access<Op>::width;
  sweep_range<Op, false, depth<Op>, false>(data, 0, parts.head, me, visit, prepare);
  sweep_range<Op, true, depth<Op>, Prefetch>(data, parts.head, tail, me, visit, prepare);
  sweep_range<Op, false, 1, false>(data, tail, data.size, me, visit, prepare);
}

/// The worker's share, folded.
template <class Fold>
__device__ __forceinline__ typename Fold::accumulator fold_share(const Fold& fold,
                                                                 const operands_of<Fold>& data,
                                                                 split parts, worker me) {
  auto total = Fold::accumulator::identity();
  sweep<Fold, false>(
      data, parts, me, [&](std::int64_t i, auto... x) { return fold(total, i, x...); }, [](int) {});
  return total;
}

}  // namespace twinvec::detail::raw
