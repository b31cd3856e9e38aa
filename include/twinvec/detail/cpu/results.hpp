#pragma once
// From the totals of whole rows to their results.

#include <bit>

#include "folder.hpp"

namespace twinvec::detail::cpu {

/// Calls f(k) for each bit k that is set.
template <class F>
void for_each_bit(std::uint64_t bits, F f) {
  for (; bits != 0; bits &= bits - 1) f(std::countr_zero(bits));
}

/// Rows that follow each other, and whose results do, get them straight from the kernel.
template <class R>
std::uint64_t round_rows(const bounded_sums* parts, const double* skipped, const row_list& rows,
                         std::uint64_t wanted, const goal& goal) {
  const auto result = [&](int k, int part) {
    return reinterpret_cast<R*>(goal.first + part * goal.stride_bytes +
                                rows.row[k] * goal.row_bytes);
  };
  round_tile work{goal,      parts,      goal.skips ? skipped : nullptr,
                  rows.size, rows.count, {result(0, 0)}};
  if (goal.row_bytes == sizeof(R) && wanted == first_bits(rows.count) &&
      rows.row[rows.count - 1] - rows.row[0] == rows.count - 1) {
    run_kernel(work);
    return work.open;
  }
  R values[2][tile_rows];
  for (int part = 0; part < goal.results; ++part) {
    work.results[part] = values[part];
    for (int k = 0; goal.adds && k < rows.count; ++k) values[part][k] = *result(k, part);
  }
  run_kernel(work);
  for (int part = 0; part < goal.results; ++part) {
    for_each_bit(wanted & ~work.open, [&](int k) { *result(k, part) = values[part][k]; });
  }
  return wanted & work.open;
}

/// Gives results to those rows of a tile that have a bit in `wanted`. Unless this is their last
/// chance, it returns the ones that it leaves open, untouched; else it marks them.
template <class Total>
std::uint64_t deliver_rows(const tile_for<Total>& tile, const row_list& rows, std::uint64_t wanted,
                           bool is_last, const delivery& to) {
  if constexpr (Total::has_second_pass) {
    wanted = to.goal.type == f32
                 ? round_rows<float>(tile.part, tile.skipped, rows, wanted, to.goal)
                 : round_rows<double>(tile.part, tile.skipped, rows, wanted, to.goal);
    if (!is_last) return wanted;
  }
  if constexpr (ranks<Total>) {
    goal goal = to.goal;  // A whole delivery would cost more to copy than a short row to rank.
    for_each_bit(wanted, [&](int k) {
      goal.first = to.goal.first + rows.row[k] * goal.row_bytes;
      goal.count = rows.size[k];
      static_cast<void>(total_at<Total>(tile, k, 0).finish(goal));
    });
  } else {
    for_each_bit(wanted, [&](int k) {
      to.for_row(rows.row[k], rows.size[k]).deliver(total_at<Total>(tile, k, 0));
    });
  }
  return 0;
}

}  // namespace twinvec::detail::cpu
