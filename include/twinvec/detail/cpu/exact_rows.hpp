#pragma once
// The second pass over the rows that the first has marked.

#include "exact.hpp"
#include "shares.hpp"

namespace twinvec::detail::cpu {

template <class Terms>
void run(engine& engine, const exact_rows_job<Terms>& job) {
  using totals = exact_totals<Terms>;
  if (std::exchange(job.to.control->marked, 0) == 0) return;
  const auto delivery_of = [&](std::int64_t row) {
    return job.to.for_row(row, job.rows.whole(row).size);
  };
  const auto add = [&](const row_piece& piece) {
    return add_range(job.terms, job.rows.template elements_of<Terms>(piece), 0,
                     piece.end - piece.begin);
  };
  const auto part = [&](const row_piece& piece) {
    return delivery_of(piece.row).note() != 0 ? add(piece) : totals{};
  };
  const auto finish = [&](std::int64_t row, totals& sums) {
    if (delivery_of(row).note() != 0) delivery_of(row).deliver_exact(sums.data(), Terms::count);
  };
  const auto whole = [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t row = first; row < last; ++row) {
      if (job.to.for_row(row, 0).note() == 0) continue;
      totals sums = add(job.rows.whole(row));
      finish(row, sums);
    }
  };
  const auto merge = [](totals& sums, const totals& others) { add_totals(sums, others); };
  for_each_share<totals>(engine, job.rows, whole, part, merge, finish);
}

}  // namespace twinvec::detail::cpu
