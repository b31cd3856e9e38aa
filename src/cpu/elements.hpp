#pragma once

#include <twinvec/detail/ops/operands.hpp>

namespace twinvec::detail::cpu {

/// Calls f(index, elements...) for element i, and stores what it returns.
template <class Op, class F>
void visit(const operands& data, std::int64_t i, F&& f) {
  slice<Op, false>::load(data, i).apply(data, i, f);
}

template <class Op>
inline constexpr int operand_count = access<Op>::inputs + access<Op>::outputs;

template <class Op>
bool is_contiguous(const operands& data) {
  for (int k = 0; k < operand_count<Op>; ++k) {
    if (data.at[k].stride != 1) return false;
  }
  return true;
}

/// A local copy whose strides the compiler knows to be 1, so that it can vectorize.
template <class Op>
operands with_unit_strides(const operands& data) {
  operands unit;
  unit.size = data.size;
#pragma GCC unroll 12
  for (int k = 0; k < operand_count<Op>; ++k) unit.at[k] = {data.at[k].pointer, 1};
  return unit;
}

}  // namespace twinvec::detail::cpu
