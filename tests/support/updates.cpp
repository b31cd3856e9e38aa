#include "updates.hpp"

#include <twinvec/elementwise.hpp>
#include <twinvec/rotations.hpp>

#include "oracle.hpp"
#include "suite.hpp"
#include "typed.hpp"

namespace tests {
namespace {

using enum mapping;

std::string name_of(mapping op) {
  constexpr const char* names[] = {"add",  "subtract", "multiply", "scale", "scale by a real",
                                   "axpy", "axpby",    "fill",     "copy",  "swap",
                                   "rot",  "rotm"};
  static_assert(std::size(names) == all_mappings.size());
  return names[static_cast<int>(op)];
}

/// `scalar(S{}, k)` gives the k-th scalar, as a number or as a view.
template <class T, class Scalar>
void with_scalars(tv::context& ctx, mapping op, tv::view<T> x, tv::view<T> y, Scalar scalar) {
  const scalar_of<T> whole{};
  const norm_of<T> part{};
  if (op == scale) return tv::scale(ctx, scalar(whole, 0), x);
  if (op == axpy) return tv::axpy(ctx, scalar(whole, 0), x, y);
  if (op == axpby) return tv::axpby(ctx, scalar(whole, 0), x, scalar(whole, 1), y);
  if (op == fill) return tv::fill(ctx, scalar(whole, 0), x);
  if constexpr (is_complex(type_of<T>)) {
    if (op == scale_parts) return tv::scale(ctx, scalar(part, 0), x);
  }
  if constexpr (!is_integer(type_of<T>)) {
    if (op == rot) return tv::rot(ctx, x, y, scalar(part, 0), scalar(part, 1));
  }
  FAIL(name_of(op), " does not take this type");
}

template <class T>
void run(tv::context& ctx, const update& task, tv::view<T> x, tv::view<T> y, tv::view<T> z,
         const operand& scalars, bool by_value) {
  const mapping op = task.op;
  if (op == add) return tv::add(ctx, x, y, z);
  if (op == subtract) return tv::subtract(ctx, x, y, z);
  if (op == multiply) return tv::multiply(ctx, x, y, z);
  if (op == copy) return tv::copy(ctx, x, y);
  if (op == swap) return tv::swap(ctx, x, y);
  if constexpr (std::is_floating_point_v<T>) {
    if (op == rotm) return tv::rotm(ctx, x, y, scalars.as<const T>());
  }
  if (by_value) {
    with_scalars(ctx, op, x, y, [&]<class S>(S, int k) { return value_as<S>(task.scalars[k]); });
  } else {
    with_scalars(ctx, op, x, y, [&]<class S>(S, int k) {
      return tv::view<const S>{scalars.as<S>().data() + k, 1};
    });
  }
}

}  // namespace

bool supports(mapping op, type element) {
  if (op == scale_parts) return is_complex(element);
  if (op == rot) return !is_integer(element);
  return op != rotm || element == type::f32 || element == type::f64;
}

bool writes_x(mapping op) { return is_one_of(op, scale, scale_parts, fill, swap, rot, rotm); }

bool writes_y(mapping op) { return is_one_of(op, axpy, axpby, copy, swap, rot, rotm); }

bool writes_z(mapping op) { return is_one_of(op, add, subtract, multiply); }

type scalar_type(mapping op, type element) {
  return scalar_type(op == scale_parts || op == rot ? part_type(element) : element);
}

void apply(tv::context& ctx, const update& task, const operand& x, const operand& y,
           const operand& z, std::optional<place> scalars) {
  const operand in_memory{
      ctx, scalar_type(task.op, task.element), task.scalars, {scalars.value_or(place::host)}};
  with_type(task.element, [&]<class T>(T) {
    run(ctx, task, x.as<T>(), y.as<T>(), z.as<T>(), in_memory, !scalars);
  });
  check_same(in_memory.read(), task.scalars, "the scalars");
}

void check_outcome(tv::context& ctx, const update& task, const outcome& expected,
                   const placement& where) {
  if (thinned_out()) return;
  INFO(name_of(task.op), " of ", name_of(task.element), ", x ", to_text(task.x), ", y ",
       to_text(task.y), ", scalars ", to_text(task.scalars), "; ", to_text(ctx, where));
  const operand x{ctx, task.element, task.x, where.x};
  const operand y{ctx, task.element, task.y, where.y};
  // Reading an unused z from the device would wait, and hide a host operand that is not complete.
  const layout z_layout = writes_z(task.op) ? where.z : layout{place::host};
  const operand z = operand::blank(ctx, task.element, expected.z.size(), z_layout);
  apply(ctx, task, x, y, z, where.scalars);
  check_same(z.read(), expected.z, "z");
  check_same(y.read(), expected.y, "y");
  check_same(x.read(), expected.x, "x");
}

void check_update(tv::context& ctx, update task, placement where) {
  if (where.x.stride == 0 && writes_x(task.op)) where.x.stride = 1;
  if (where.y.stride == 0 && writes_y(task.op)) where.y.stride = 1;
  if (where.z.stride == 0) where.z.stride = 1;
  task.x = seen_through(where.x, std::move(task.x));
  task.y = seen_through(where.y, std::move(task.y));
  check_outcome(ctx, task, oracle::apply(task), where);
}

}  // namespace tests
