#include "reductions.hpp"

#include <type_traits>

#include <twinvec/error.hpp>
#include <twinvec/extrema.hpp>
#include <twinvec/norms.hpp>
#include <twinvec/statistics.hpp>
#include <twinvec/sums.hpp>

#include "oracle.hpp"
#include "suite.hpp"
#include "typed.hpp"

namespace tests {
namespace {

using enum reduction;

template <class T>
number returned(tv::context& ctx, const problem& task, tv::view<const T> x, tv::view<const T> y) {
  const reduction op = task.op;
  if (op == sum) return number(tv::sum(ctx, x));
  if (op == dot) return number(tv::dot(ctx, x, y));
  if (op == dotc) return number(tv::dotc(ctx, x, y));
  if (op == asum) return number(tv::asum(ctx, x));
  if (op == iamax) return number(tv::iamax(ctx, x));
  if constexpr (!is_integer(type_of<T>)) {
    if (op == wide_sum) return number(tv::sum<wide_of<T>>(ctx, x));
    if (op == wide_dot) return number(tv::dot<wide_of<T>>(ctx, x, y));
    if (op == wide_dotc) return number(tv::dotc<wide_of<T>>(ctx, x, y));
    if (op == nrm2) return tv::nrm2(ctx, x);
    if (op == distance) return tv::distance(ctx, x, y);
  }
  if constexpr (!is_complex(type_of<T>)) {
    if (op == min) return number(tv::min(ctx, x));
    if (op == max) return number(tv::max(ctx, x));
    if (op == argmin) return number(tv::argmin(ctx, x));
    if (op == argmax) return number(tv::argmax(ctx, x));
  }
  if constexpr (!is_integer(type_of<T>) && !is_complex(type_of<T>)) {
    if (op == mean) return tv::mean(ctx, x);
    if (op == variance) return tv::variance(ctx, x, task.ddof);
    if (op == stddev) return tv::stddev(ctx, x, task.ddof);
  }
  FAIL(name_of(op), " does not take this type");
  return {};
}

template <class T>
void queue(tv::context& ctx, const problem& task, tv::view<const T> x, tv::view<const T> y,
           const operand& result) {
  const reduction op = task.op;
  if (op == sum) return tv::sum(ctx, x, result.as<sum_of<T>>());
  if (op == dot) return tv::dot(ctx, x, y, result.as<sum_of<T>>());
  if (op == dotc) return tv::dotc(ctx, x, y, result.as<sum_of<T>>());
  if (op == asum) return tv::asum(ctx, x, result.as<norm_of<T>>());
  if (op == iamax) return tv::iamax(ctx, x, result.as<std::size_t>());
  if constexpr (!is_integer(type_of<T>)) {
    if (op == wide_sum) return tv::sum(ctx, x, result.as<wide_of<T>>());
    if (op == wide_dot) return tv::dot(ctx, x, y, result.as<wide_of<T>>());
    if (op == wide_dotc) return tv::dotc(ctx, x, y, result.as<wide_of<T>>());
    if (op == nrm2) return tv::nrm2(ctx, x, result.as<norm_of<T>>());
    if (op == distance) return tv::distance(ctx, x, y, result.as<norm_of<T>>());
  }
  if constexpr (!is_complex(type_of<T>)) {
    if (op == min) return tv::min(ctx, x, result.as<scalar_of<T>>());
    if (op == max) return tv::max(ctx, x, result.as<scalar_of<T>>());
    if (op == argmin) return tv::argmin(ctx, x, result.as<std::int64_t>());
    if (op == argmax) return tv::argmax(ctx, x, result.as<std::size_t>());
  }
  if constexpr (!is_integer(type_of<T>) && !is_complex(type_of<T>)) {
    if (op == mean) return tv::mean(ctx, x, result.as<norm_of<T>>());
    if (op == variance) return tv::variance(ctx, x, task.ddof, result.as<norm_of<T>>());
    if (op == stddev) return tv::stddev(ctx, x, task.ddof, result.as<norm_of<T>>());
  }
  FAIL(name_of(op), " does not take this type");
}

void check_overflow(tv::context& ctx, const problem& task, const operand& x, const operand& y,
                    const operand& result) {
  const numbers before = result.read();
  CHECK_THROWS_AS(reduce(ctx, task, x, y), tv::overflow);
  CHECK_THROWS_AS((reduce(ctx, task, x, y, result), ctx.synchronize()), tv::overflow);
  check_same(result.read(), before, "a result that overflowed");
  CHECK_NOTHROW(ctx.synchronize());
}

}  // namespace

std::string name_of(reduction op) {
  constexpr const char* names[] = {
      "sum",  "wide sum", "dot",    "wide dot", "dotc", "wide dotc", "asum",   "nrm2", "distance",
      "mean", "variance", "stddev", "min",      "max",  "argmin",    "argmax", "iamax"};
  static_assert(std::size(names) == all_reductions.size());
  return names[static_cast<int>(op)];
}

bool supports(reduction op, type element) {
  switch (op) {
    case wide_sum:
    case wide_dot:
    case wide_dotc: return part_type(sum_type(element)) == type::f32;
    case nrm2:
    case distance: return !is_integer(element);
    case mean:
    case variance:
    case stddev: return !is_integer(element) && !is_complex(element);
    case min:
    case max:
    case argmin:
    case argmax: return !is_complex(element);
    default: return true;
  }
}

bool takes_two(reduction op) { return is_one_of(op, dot, wide_dot, dotc, wide_dotc, distance); }

bool takes_empty(reduction op) {
  return !is_one_of(op, mean, variance, stddev, min, max, argmin, argmax, iamax);
}

type result_type(reduction op, type element) {
  if (is_one_of(op, sum, dot, dotc)) return sum_type(element);
  if (is_one_of(op, wide_sum, wide_dot, wide_dotc)) {
    return is_complex(element) ? type::c64 : type::f64;
  }
  if (is_one_of(op, min, max)) return scalar_type(element);
  if (is_one_of(op, argmin, argmax, iamax)) return type::i64;
  return part_type(sum_type(element));
}

std::string to_text(const problem& task) {
  return name_of(task.op) + " of " + name_of(task.element) + ", x " + to_text(task.x) +
         (takes_two(task.op) ? ", y " + to_text(task.y) : "") +
         (task.ddof != 0 ? ", ddof " + std::to_string(task.ddof) : "");
}

number reduce(tv::context& ctx, const problem& task, const operand& x, const operand& y) {
  number value;
  with_type(task.element,
            [&]<class T>(T) { value = returned(ctx, task, x.as<const T>(), y.as<const T>()); });
  return value;
}

void reduce(tv::context& ctx, const problem& task, const operand& x, const operand& y,
            const operand& result) {
  with_type(task.element,
            [&]<class T>(T) { queue(ctx, task, x.as<const T>(), y.as<const T>(), result); });
}

void check_answer(tv::context& ctx, const problem& task, const answer& expected,
                  const placement& where) {
  if (thinned_out()) return;
  INFO(to_text(task), "; ", to_text(ctx, where));
  const operand x{ctx, task.element, task.x, where.x};
  const operand y = takes_two(task.op) ? operand{ctx, task.element, task.y, where.y} : x;
  const operand result = operand::blank(ctx, result_type(task.op, task.element), 1, where.z);
  if (!expected) return check_overflow(ctx, task, x, y, result);
  check_same({reduce(ctx, task, x, y)}, {*expected}, "the form that waits");
  reduce(ctx, task, x, y, result);
  check_same(result.read(), {*expected}, "the form with a result in memory");
}

void check_reduction(tv::context& ctx, problem task, const placement& where) {
  task.x = seen_through(where.x, std::move(task.x));
  task.y = seen_through(where.y, std::move(task.y));
  check_answer(ctx, task, oracle::reduce(task), where);
}

}  // namespace tests
