#pragma once
// The calls that several groups time, in the form of a `mapping` or a `reduction`.

#include <twinvec/elementwise.hpp>
#include <twinvec/norms.hpp>
#include <twinvec/sums.hpp>

#include "maps.hpp"
#include "reductions.hpp"

namespace benchmark::operation {

template <class T>
void add(tv::context& ctx, const operands<T>& v) {
  tv::add(ctx, v.x, v.y, v.z);
}

template <class T>
void scale(tv::context& ctx, const operands<T>& v) {
  tv::scale(ctx, alpha<T>, v.x);
}

template <class T>
void axpy(tv::context& ctx, const operands<T>& v) {
  tv::axpy(ctx, alpha<T>, v.x, v.y);
}

template <class T>
void copy(tv::context& ctx, const operands<T>& v) {
  tv::copy(ctx, v.x, v.y);
}

template <class T, class R = T>
void sum(tv::context& ctx, const operands<T>& v, tv::view<R> result) {
  tv::sum(ctx, v.x, result);
}

template <class T, class R = T>
void dot(tv::context& ctx, const operands<T>& v, tv::view<R> result) {
  tv::dot(ctx, v.x, v.y, result);
}

template <class T>
void asum(tv::context& ctx, const operands<T>& v, tv::view<part_t<T>> result) {
  tv::asum(ctx, v.x, result);
}

}  // namespace benchmark::operation
