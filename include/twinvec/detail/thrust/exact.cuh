#pragma once
// The second pass. Limbs are far too big for a CUB value type, so thrust::for_each runs a fixed
// number of workers, each with limbs of its own in local memory, which meet in integer atomics.

#include "../ops/limbs.hpp"
#include "policy.cuh"

namespace twinvec::detail::on_thrust {

/// Calls visit(i, elements...) for every `step`-th pack or loose element from number `index` on, in
/// rising order, and prepare(n) before each run of n elements.
template <class Op, class Visit, class Prepare>
__device__ void visit_share(const operands_of<Op>& data, std::int64_t index, std::int64_t step,
                            Visit visit, Prepare prepare) {
  constexpr int width = access<Op>::width;
  const split parts = access<Op>::find_packs(data);
  const std::int64_t tail = parts.head + parts.packs * width;
  const auto visit_range = [&]<bool Packed>(std::int64_t begin, std::int64_t end) {
    constexpr int lanes = slice<Op, Packed>::lanes;
    TWINVEC_NO_UNROLL
    for (std::int64_t i = begin + index * lanes; i < end; i += step * lanes) {
      prepare(lanes);
      slice<Op, Packed>::load(data, i).apply(data, i, visit);
    }
  };
  visit_range.template operator()<false>(0, parts.head);
  visit_range.template operator()<true>(parts.head, tail);
  visit_range.template operator()<false>(tail, data.size);
}

/// Adds a worker's share of sum number `wanted` to `own`.
template <class Terms, class Limbs>
__device__ void add_share(const Terms& terms, int wanted, const operands_of<Terms>& data,
                          std::int64_t index, std::int64_t step, Limbs& own) {
  const one_of_sums<Limbs> sums{own, Terms::count == 1 ? 0 : wanted};
  visit_share<Terms>(
      data, index, step, [&](std::int64_t, auto... x) { terms(sums, x...); },
      [&](int elements) { own.make_room(elements * Terms::most_per_element); });
}

template <class Terms>
struct exact_worker {
  exact_job<Terms> job;
  std::int64_t workers;
  fixed_point* totals;

  __device__ void operator()(std::int64_t worker) const {
    using window = window_for<Terms>;
    if (!job.to.is_needed()) return;
    TWINVEC_NO_UNROLL
    for (int sum = 0; sum < Terms::count; ++sum) {
      std::int64_t storage[window::count];
      limbs<window> own{storage, 1};
      add_share(job.terms, sum, job.data, worker, workers, own);

      fixed_point& total = totals[worker % engine::total_copies * engine::totals_per_copy + sum];
      atomicOr(reinterpret_cast<unsigned long long*>(&total.flags), 0ULL + own.flags());
      TWINVEC_NO_UNROLL
      for (int k = 0; k < window::count; ++k) {
        spread_limb<window>(k, own.limb(k), [&](int digit, std::int64_t amount) {
          atomicAdd(reinterpret_cast<unsigned long long*>(&total.digits[digit]),
                    static_cast<unsigned long long>(amount));
        });
      }
    }
  }
};

/// Adds up the copies of the first `count` totals, delivers them, and leaves all copies zero.
TWINVEC_API void deliver_totals(const engine& on, const delivery& to, int count);

/// Enough workers to hide the wait for memory, and few enough that their limbs stay in L1.
template <class Terms>
inline constexpr std::int64_t workers_per_multiprocessor = 512;

template <class Terms>
void run(engine& on, const exact_job<Terms>& job) {
  constexpr std::int64_t least_share = 64;  // Fewer would not pay for a worker's atomics.
  const std::int64_t workers = lesser(divide_rounding_up(job.data.size, least_share),
                                      workers_per_multiprocessor<Terms> * on.multiprocessors);
  for_each_worker(on, workers, exact_worker<Terms>{job, workers, on.totals});
  deliver_totals(on, job.to, Terms::count);
}

}  // namespace twinvec::detail::on_thrust
