#pragma once
// The rows of a scatter that have one index are a matrix, whose columns are summed as any others.

#include "../loop/scatter.hpp"
#include "results.hpp"

namespace twinvec::detail::cpu {

template <class Step>
concept sums_groups = requires { typename Step::fold; };

/// Takes a panel of the columns of a group, or of a piece of a long one.
template <sums_groups Step, class Group>
void sum_panel(const Step& step, const Group& rows, bool is_piece, const panel& columns) {
  using fold = typename Step::fold;
  using total = typename fold::accumulator;
  using R = typename Step::result;
  const fold plain{};
  const operands_of<fold> data{{{step.x.first, step.x.step}}, rows.size};
  folder<total> folder = folder_of(plain, data, code_of<R>);
  folder.steps[0] = step.x.stride;
  R* y = is_piece ? nullptr : &step.to.y.template at<R>(step.to.row(rows.row), 0);
  for (std::int64_t k = 0; y != nullptr && k < columns.count; k += 64 / sizeof(R)) {
    __builtin_prefetch(y + (columns.first + k) * step.to.y.stride, 1);
  }
  // Few terms often add up to a tie, and a piece's sum is to be exact, so the fold is always deep.
  tile_for<total> tiles[panel_tiles];
  run_fold_kernel<down_work, fold>(folder, columns, true, &tiles[0]);
  for (int first = 0; first < columns.count; first += tile_rows) {
    const auto& tile = tiles[first / tile_rows];
    row_list some;
    for (int k = first; k < lesser(first + tile_rows, columns.count); ++k) {
      some.add(columns.first + k, 0, rows.size, 0);
    }
    if (is_piece) {
      for (int k = 0; k < some.count; ++k) {
        step.add_to_table(rows, some.row[k], total_at<total>(tile, k, 0)[0]);
      }
      continue;
    }
    const goal goal{.type = code_of<R>,
                    .adds = true,
                    .first = reinterpret_cast<char*>(y),
                    .row_bytes = step.to.y.stride * std::int64_t{sizeof(R)}};
    for_each_bit(round_rows<R>(tile.part, nullptr, some, first_bits(some.count), goal), [&](int k) {
      R& result = y[some.row[k] * step.to.y.stride];
      result = step.add_exactly(rows, some.row[k], result);
    });
  }
}

/// Threads take panels in turn, as the long lists come first.
template <sums_groups Step>
void run(engine& engine, const scatter::step_job<Step>& job) {
  const Step& step = job.step;
  const std::int64_t panels = divide_rounding_up(step.x.width, panel_columns);
  const std::int64_t tasks = step.lists() * panels;
  const auto pieces = static_cast<std::int64_t>(step.table.status->pieces);
  const int threads = threads_for(job.most * Step::columns, engine.cpu_threads);
  in_parallel(threads, threads, [&](int thread, std::int64_t, std::int64_t) {
    for (std::int64_t task = thread; task < tasks; task += threads) {
      const std::int64_t list = task / panels;
      const std::int64_t first = task % panels * panel_columns;
      const auto rows = list < pieces ? step.pieces[list] : step.groups[list - pieces];
      const auto count =
          static_cast<int>(lesser<std::int64_t>(step.x.width - first, panel_columns));
      sum_panel(step, rows, list < pieces,
                {first, count, 0, rows.size, nullptr, step.order + rows.first});
    }
  });
}

}  // namespace twinvec::detail::cpu
