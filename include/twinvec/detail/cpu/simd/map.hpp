#pragma once
// The kernel of element-wise operations. The compiler vectorizes these by itself, but for the
// conversions of 16-bit numbers.

#include "../sweep.hpp"
#include "../work.hpp"
#include "shorts.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

/// Of each operand, between two rounds of prefetches.
inline constexpr std::int64_t run_bytes = 512;

/// Shorter ranges are likely in the cache, where prefetching only costs.
inline constexpr std::int64_t least_prefetched_bytes = std::int64_t{256} << 10;

template <class Op>
void map_elements(const Op op, const operands_of<Op> data, std::int64_t begin, std::int64_t end) {
  constexpr std::int64_t element_bytes = access<Op>::widest;
  const auto apply = [&](std::int64_t, auto... x) { return op(x...); };
  if (access<Op>::outputs > 2 || !is_contiguous(data)) {
    for (std::int64_t i = begin; i < end; ++i) visit<Op>(data, i, apply);
    return;
  }
  auto unit = with_unit_strides(data);
  const bool far = bytes_ahead != 0 && (end - begin) * element_bytes >= least_prefetched_bytes;
  const std::int64_t run = far ? run_bytes / element_bytes : end - begin;
  for (; begin < end; begin += run) {
    for (int k = 0; far && k < access<Op>::inputs; ++k) {
      read_ahead(static_cast<char*>(unit.at[k].pointer) + begin * element_bytes, run_bytes);
    }
    const std::int64_t stop = lesser(begin + run, end);
    // An output is an input, or overlaps none.
#pragma GCC ivdep
    for (std::int64_t i = begin; i < stop; ++i) visit<Op, true>(unit, i, apply);
  }
}

template <class T, class Op, std::size_t... I>
void map_shorts(const Op op, const operands_of<Op> data, std::int64_t begin, std::int64_t end,
                std::index_sequence<I...>) {
  constexpr int lanes = short_lanes::lanes;
  for_each_vector<lanes>(begin, end, [&](std::int64_t i, int count) {
    const auto at = [&](std::size_t k) {
      return static_cast<T*>(data.at[k].pointer) + i * data.at[k].stride;
    };
    const auto put = [&](std::size_t k, short_lanes x) {
      store_shorts(at(k), data.at[k].stride, count, x);
    };
    (read_ahead(at(I)), ...);
    const auto results = op(short_lanes{load_elements<lanes>(at(I), data.at[I].stride, count)}...);
    if constexpr (access<Op>::outputs == 1) {
      put(sizeof...(I), results);
    } else {
      put(sizeof...(I), member<0>(results));
      put(sizeof...(I) + 1, member<1>(results));
    }
  });
}

template <class Op>
void run(map_range<Op>& work) {
  [&]<class Out, class... Others, class... In>(types<Out, Others...>, types<In...>) {
    // Operations that only move numbers take no other kind of element.
    if constexpr (is_in<Out>(shorts) && sizeof...(In) > 0 &&
                  std::is_invocable_v<Op,
                                      std::conditional_t<is_in<Out>(shorts), short_lanes, In>...>) {
      map_shorts<Out>(work.op, work.data, work.begin, work.end, std::index_sequence_for<In...>{});
    } else {
      map_elements(work.op, work.data, work.begin, work.end);
    }
  }(typename Op::outputs{}, typename Op::inputs{});
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
