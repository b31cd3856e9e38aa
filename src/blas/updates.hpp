#pragma once
// The BLAS routines that write. Short vectors on the host, and those whose result depends on the
// order, go through the library's function objects in a plain loop.

#include <twinvec/detail/cpu/launch.hpp>
#include <twinvec/detail/cpu/sweep.hpp>
#include <twinvec/elementwise.hpp>
#include <twinvec/rotations.hpp>

#include "blas/placement.hpp"
#include "blas/sequence.hpp"
#include "call/overlap.hpp"
#include "ops/rotations.hpp"
#include "runtime/float_mode.hpp"

namespace twinvec::detail::blas {

#ifdef __x86_64__
template <class F>
__attribute__((target("avx2,fma"), flatten)) void with_avx2(const F& f) {
  f();
}
#endif

/// Runs f compiled for AVX2 if the library uses that, as each fma is a call on any older x86-64.
/// The library's kernels would cost a short vector more to reach than they save.
template <class F>
void with_fma(const F& f) {
#ifdef __x86_64__
  if (cpu::chosen_instructions().set != cpu::instruction_set::baseline) return with_avx2(f);
#endif
  f();
}

/// Which of a routine's two vectors change. One with a single vector passes it twice.
enum class writes { y, both };

/// Whether some element is written twice, or read as another's after it was written.
inline bool depends_on_order(writes what, const any_view& x, const any_view& y) {
  if (y.stride == 0 || (what == writes::both && x.stride == 0)) return true;
  return are_same(x, y) ? what == writes::both : overlap(x, y);
}

/// Takes copies, which no store can alias. The first loop gets vectorized, for vectors that lie
/// apart.
template <class T, class Step>
void step_in_order(sequence<T> x, sequence<T> y, Step step) {
  if (x.stride == 1 && y.stride == 1) {
    for (std::int64_t i = 0; i < y.size; ++i) step(x.first[i], y.first[i]);
  } else {
    for (std::int64_t i = 0; i < y.size; ++i) {
      cpu::keep_scalar();
      step(x[i], y[i]);
    }
  }
}

/// `step(x[i], y[i])` updates one element, and `routine(ctx, x, y)` has the library update many.
template <class T, class Step, class Routine>
void update(writes what, sequence<T> x, sequence<T> y, Step step, Routine routine) {
  if (!usable(x.first, y.first)) return;
  const void* gpu = gpu_memory_among(x.first, y.first);
  const bool on_host = gpu == nullptr;
  const bool in_order = (on_host && y.size <= longest_short) ||
                        depends_on_order(what, x.whole(on_host), y.whole(on_host));
  if (on_host && in_order) {
    const default_float_mode mode;
    return with_fma([&] { step_in_order(x, y, step); });
  }
  run_with_context(gpu, [&](context& ctx) {
    const std::int64_t count = in_order ? 1 : y.size;
    for (std::int64_t i = 0; i < y.size; i += count) {
      routine(ctx, x.part(i, count, on_host), y.part(i, count, on_host));
    }
  });
}

/// Whether `a` is `value`, 0 or 1. Bits cannot be misread by a caller's mode that flushes.
template <class S>
bool equals(S a, part_t<S> value) {
  if constexpr (part_count<S> == 2) {
    return equals(a.re, value) && equals(a.im, 0);
  } else {
    return bits_of(a) == bits_of(value) || (value == 0 && bits_of(-a) == 0);
  }
}

/// The step of a function object that gives new values for both vectors.
template <class Op>
auto on_both(Op op) {
  return [op](auto& x, auto& y) {
    const auto results = op(x, y);
    y = member<1>(results);
    x = member<0>(results);
  };
}

template <class S, class T>
void scal(int n, S a, T* x, int incx) {
  if (n <= 0 || incx <= 0 || equals(a, 1)) return;
  const sequence xs{n, x, incx};
  update(
      writes::y, xs, xs, [a](const T&, T& y) { y = times(a, y); },
      [&](context& ctx, const any_view&, const any_view& y) { scale(ctx, cell_at(a), y); });
}

template <class T>
void axpy(int n, T a, const T* x, int incx, T* y, int incy) {
  if (n <= 0 || equals(a, 0)) return;
  update(
      writes::y, sequence{n, x, incx}, sequence{n, y, incy},
      [a](const T& from, T& to) { to = times_plus(a, from, to); },
      [&](context& ctx, const auto&... both) { detail::axpy(ctx, cell_at(a), both...); });
}

/// With b = 0, y is ignored, as programs that were written for OpenBLAS's axpby expect.
template <class T>
void axpby(int n, T a, const T* x, int incx, T b, T* y, int incy) {
  if (n <= 0) return;
  if (equals(a, 0) && !equals(b, 0) && incy > 0) return scal(n, b, y, incy);
  update(
      writes::y, sequence{n, x, incx}, sequence{n, y, incy},
      [a, b](const T& from, T& to) {
        to = is_zero(b) ? times(a, from) : combination(a, from, b, to);
      },
      [&](context& ctx, const any_view& from, const any_view& to) {
        detail::axpby(ctx, cell_at(a), from, cell_at(b), to);
      });
}

template <class T>
void copy(int n, const T* x, int incx, T* y, int incy) {
  if (n <= 0) return;
  update(
      writes::y, sequence{n, x, incx}, sequence{n, y, incy},
      [](const T& from, T& to) { to = from; }, detail::copy);
}

template <class T>
void swap(int n, T* x, int incx, T* y, int incy) {
  if (n <= 0) return;
  update(
      writes::both, sequence{n, x, incx}, sequence{n, y, incy},
      [](T& from, T& to) { std::swap(from, to); },
      [](context& ctx, const auto&... both) { detail::swap(ctx, both...); });
}

template <class T>
void rot(int n, T* x, int incx, T* y, int incy, part_t<T> c, part_t<T> s) {
  if (n <= 0) return;
  update(writes::both, sequence{n, x, incx}, sequence{n, y, incy},
         on_both(rot_op<T>{{}, {c, nullptr}, {s, nullptr}}),
         [&](context& ctx, const auto&... both) {
           detail::rot(ctx, both..., cell_at(c), cell_at(s));
         });
}

/// Apart from -2, only the sign of the flag counts.
template <class T>
void rotm(int n, T* x, int incx, T* y, int incy, const T* param) {
  if (n <= 0 || !usable(param) || param[0] == -2) return;
  const T flag = param[0] < 0 ? T{-1} : param[0] == 0 ? T{0} : T{1};
  const T h[] = {flag, param[1], param[2], param[3], param[4]};
  const auto at = [&](int k) { return scalar<T>{h[k], nullptr}; };
  update(writes::both, sequence{n, x, incx}, sequence{n, y, incy},
         on_both(rotm_op<T>{{}, at(0), at(1), at(2), at(3), at(4)}.entries()),
         [&](context& ctx, const auto&... both) {
           detail::rotm(ctx, both..., sequence{5, h, 1}.whole(true));
         });
}

template <class T>
void rotg(T* a, T* b, part_t<T>* c, T* s) {
  if (!usable(a, b, c, s)) return;
  const default_float_mode mode;
  with_fma([&] {
    const auto results = rotg_op<T>{}(*a, *b);
    *a = member<0>(results);
    if constexpr (part_count<T> == 1) *b = member<1>(results);  // A complex b may be read-only.
    *c = member<2>(results);
    *s = member<3>(results);
  });
}

/// Leaves the entries that the flag implies as they were.
template <class T>
void rotmg(T* d1, T* d2, T* x1, T y1, T* param) {
  if (!usable(d1, d2, x1, param)) return;
  const default_float_mode mode;
  with_fma([&] {
    const auto results = rotmg_op<T>{{y1, nullptr}}(*d1, *d2, *x1);
    *d1 = member<0>(results);
    *d2 = member<1>(results);
    *x1 = member<2>(results);
    const T flag = param[0] = member<3>(results);
    if (flag == -1 || flag == 1) {
      param[1] = member<4>(results);
      param[4] = member<7>(results);
    }
    if (flag == -1 || flag == 0) {
      param[2] = member<5>(results);
      param[3] = member<6>(results);
    }
  });
}

}  // namespace twinvec::detail::blas
