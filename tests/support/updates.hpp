#pragma once
// Element-wise operations as data, and the one check that they all go through.

#include <array>

#include "operand.hpp"

namespace tests {

/// `scale_parts` is `scale` of a complex vector by a real number.
enum class mapping {
  add,
  subtract,
  multiply,
  scale,
  scale_parts,
  axpy,
  axpby,
  fill,
  copy,
  swap,
  rot,
  rotm,  ///< Stays last, for `all_mappings`.
};

inline constexpr std::array all_mappings = [] {
  std::array<mapping, static_cast<int>(mapping::rotm) + 1> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<mapping>(i);
  return all;
}();

bool supports(mapping op, type element);
bool writes_x(mapping op);
bool writes_y(mapping op);
bool writes_z(mapping op);
/// The type of the operation's scalars.
type scalar_type(mapping op, type element);

/// An element-wise operation with its data.
struct update {
  mapping op;
  type element;
  numbers x;
  numbers y{};
  /// a, then b; c, then s; or the five of rotm's param.
  numbers scalars{};
};

/// The vectors after an update. z is empty unless it is written.
struct outcome {
  numbers x;
  numbers y{};
  numbers z{};
};

/// Runs the update. `task` gives the operation and the scalars; x, y and z hold its data.
void apply(twinvec::context& ctx, const update& task, const operand& x, const operand& y,
           const operand& z, std::optional<place> scalars = std::nullopt);

/// Checks the bits of every vector, written or not, and their guards.
void check_outcome(twinvec::context& ctx, const update& task, const outcome& expected,
                   const placement& where = {});

/// The same, with the oracle's outcome. An output is given stride 1 in place of 0.
void check_update(twinvec::context& ctx, update task, placement where = {});

}  // namespace tests
