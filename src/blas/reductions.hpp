#pragma once
// The BLAS routines that return a number. A short vector on the host gets the first pass here,
// since a context's checks would cost more than the sum; all else goes to the library.

#include <limits>
#include <vector>

#include <twinvec/elementwise.hpp>
#include <twinvec/exact_sum.hpp>
#include <twinvec/extrema.hpp>
#include <twinvec/norms.hpp>
#include <twinvec/sums.hpp>

#include "blas/first_pass.hpp"
#include "blas/placement.hpp"
#include "blas/sequence.hpp"
#include "ops/extrema.hpp"
#include "ops/terms.hpp"
#include "runtime/float_mode.hpp"

namespace twinvec::detail::blas {

/// NaN, or 0 for an index.
template <class R>
R failed_result() {
  constexpr auto nan = std::numeric_limits<part_t<R>>::quiet_NaN();
  if constexpr (part_count<R> == 2) {
    return {nan, nan};
  } else {
    return nan;
  }
}

/// `routine` is the library's function for the same terms and formula.
template <class R, formula What, class Terms, class Routine, class... Sequences>
R reduce(const Terms& terms, Routine routine, int n, Sequences... x) {
  if (!usable(x.first...)) return failed_result<R>();
  const void* starts[] = {x.first...};
  const void* gpu = gpu_memory_among(starts[0], starts[sizeof...(x) - 1]);
  R result{};
  if (gpu == nullptr && n <= longest_short &&
      try_first_pass<What>(result, terms, {{x.operand()...}, n})) {
    return result;
  }
  const auto work = [&](context& ctx) {
    routine(ctx, x.whole(gpu == nullptr)..., destination{cell_at(result)});
  };
  return run_with_context(gpu, work) ? result : failed_result<R>();
}

template <class R, class T>
R dot(int n, const T* x, int incx, const T* y, int incy, bool conjugate) {
  if (n <= 0) return {};
  return reduce<R, formula::sum>(dot_terms<T>{conjugate ? factor::conjugated : factor::as_given},
                                 conjugate ? detail::dotc : detail::dot, n, sequence{n, x, incx},
                                 sequence{n, y, incy});
}

template <class T>
part_t<T> asum(int n, const T* x, int incx) {
  if (n <= 0 || incx <= 0) return 0;
  return reduce<part_t<T>, formula::sum>(magnitude_terms<T>{}, detail::asum, n,
                                         sequence{n, x, incx});
}

template <class T>
part_t<T> nrm2(int n, const T* x, int incx) {
  if (n <= 0) return 0;
  return reduce<part_t<T>, formula::root>(square_terms<T>{}, detail::nrm2, n, sequence{n, x, incx});
}

/// The library's only way to a dot with one more term is the slow pass, so the host tries the
/// first one here at any length.
inline float sdsdot(int n, float extra, const float* x, int incx, const float* y, int incy) {
  if (n <= 0) return extra;
  if (!usable(x, y)) return failed_result<float>();
  const sequence xs{n, x, incx};
  const sequence ys{n, y, incy};
  const void* gpu = gpu_memory_among(xs.first, ys.first);
  float result = 0;
  if (gpu == nullptr && try_first_pass<formula::sum>(result, dot_terms<float>{},
                                                     {{xs.operand(), ys.operand()}, n}, &extra)) {
    return result;
  }
  const auto work = [&](context& ctx) {
    const default_float_mode mode;
    exact_sum total{};
    total += extra;
    detail::accumulate(ctx, variable(total), xs.whole(gpu == nullptr), ys.whole(gpu == nullptr));
    result = total.round<float>();
  };
  return run_with_context(gpu, work) ? result : failed_result<float>();
}

/// |x|, or |re| + |im|.
template <class T>
part_t<T> magnitude(T x) {
  if constexpr (part_count<T> == 2) {
    return std::fabs(x.re) + std::fabs(x.im);
  } else {
    return std::fabs(x);
  }
}

/// No comparison with a NaN holds, so one wins only from the first place.
template <class T>
int first_greatest(const sequence<T>& x) {
  const default_float_mode mode;
  constexpr int shortest_in_lanes = 64;
  int winner = 0;
  part_t<T> greatest = magnitude(x[0]);
  if (x.size >= shortest_in_lanes && !std::isnan(greatest)) {
    const extremum_fold<T> fold{ranking::greatest_magnitude, /*skips=*/true};
    const operands_of<extremum_fold<T>> data{{x.operand()}, x.size};
    return static_cast<int>(
        cpu::fold_range(cpu::folder_of(fold, data, i64), {}, 0, x.size, false).index);
  }
  for (int i = 1; i < x.size; ++i) {
    if (magnitude(x[i]) > greatest) {
      winner = i;
      greatest = magnitude(x[i]);
    }
  }
  return winner;
}

/// Counts from 1; 0 for no elements, or an error.
template <class T>
int iamax(int n, const T* x, int incx) {
  if (n <= 0 || incx <= 0 || !usable(x)) return 0;
  const sequence xs{n, x, incx};
  const void* gpu = gpu_memory_among(x, x);
  const bool on_host = gpu == nullptr;
  if (on_host && n <= longest_short) return first_greatest(xs) + 1;
  std::int64_t index = 0;
  const auto work = [&](context& ctx) {
    const default_float_mode mode;
    detail::iamax(ctx, xs.whole(on_host), {cell_at(index)});
    if (index == 0) return;
    // The library lets a NaN win from any place. Then the host has to look again.
    T winner{};
    detail::copy(ctx, xs.part(index, 1, on_host), cell_at(winner));
    if (!std::isnan(magnitude(winner))) return;
    std::vector<T> fetched(on_host ? 0 : n);
    const sequence<T> readable = on_host ? xs : sequence<T>{n, fetched.data(), 1};
    if (!on_host) detail::copy(ctx, xs.whole(false), readable.whole(true));
    index = first_greatest(readable);
  };
  return run_with_context(gpu, work) ? static_cast<int>(index) + 1 : 0;
}

}  // namespace twinvec::detail::blas
