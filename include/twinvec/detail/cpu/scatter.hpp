#pragma once

#include "bounds.hpp"
#include "launch.hpp"
#include "scatter_groups.hpp"
#include "work.hpp"

namespace twinvec::detail::cpu {

/// Whether a step that checks indices would find nothing to report or to mark.
template <class Step>
bool has_nothing_to_do([[maybe_unused]] const engine& engine, [[maybe_unused]] const Step& step) {
  if constexpr (requires { step.limit; }) {
    return step.marks.tiles == nullptr &&
           are_in_bounds(engine, {{step.index.first, step.index.stride, step.index.wide},
                                  0,
                                  step.size,
                                  step.limit - 1});
  }
  return false;
}

template <class Step>
void run(engine& engine, const scatter::step_job<Step>& job) {
  if (has_nothing_to_do(engine, job.step)) return;
  const std::int64_t count = job.step.count();
  in_parallel(threads_for(count * Step::cost, engine.cpu_threads), count,
              [&](int, std::int64_t begin, std::int64_t end) {
                const Step step = job.step;  // A copy that no store can alias.
                for (std::int64_t i = begin; i < end; ++i) step(i);
              });
}

/// Adds digits to a copy of the bins that no other thread uses.
template <int Digits>
void add_to_own(const scatter::bin_table& table, const scatter_digits& cut, int entries) {
  auto* const cells = reinterpret_cast<std::int64_t*>(table.cells);
  const std::int64_t slots = table.slots;
  for (int k = 0; k < entries; ++k) {
    const std::int64_t cell = cut.cell[k];
    if (cell == scatter_digits::no_cell) continue;
    std::int64_t sums[2] = {};
    if (!__builtin_add_overflow(cells[cell], cut.digit[0][k], &sums[0]) &&
        (Digits == 1 || !__builtin_add_overflow(cells[cell + slots], cut.digit[1][k], &sums[1])) &&
        (sums[0] | sums[1]) != 0) [[likely]] {
      for (int d = 0; d < Digits; ++d) cells[cell + d * slots] = sums[d];
      continue;
    }
    for (int d = 0; d < Digits; ++d) {
      if (cut.digit[d][k] != 0) {
        table.add(static_cast<std::uint32_t>(cell + d * slots), cut.digit[d][k]);
      }
    }
  }
}

template <int Digits>
void add_to_shared(const scatter::bin_table& table, const scatter_digits& cut, int entries) {
  for (int d = 0; d < Digits; ++d) {
    const auto cell_of = [&](int k) {
      return table.cell(d, static_cast<std::uint32_t>(cut.cell[k]));
    };
    // An atomic lets no later load start, so the cache's misses would not overlap.
    for (int k = 0; k < entries; ++k) {
      if (cut.cell[k] != scatter_digits::no_cell) __builtin_prefetch(&table.cells[cell_of(k)], 1);
    }
    for (int k = 0; k < entries; ++k) {
      if (cut.cell[k] != scatter_digits::no_cell && cut.digit[d][k] != 0) {
        table.add(cell_of(k), cut.digit[d][k]);
      }
    }
  }
}

template <class Source>
using cut_work = cut_terms<typename Source::window, typename Source::result>;

/// Adds up to `most_terms` terms, and returns the planes that they used. A vector is cut where it
/// lies; other terms are first listed.
template <class Source>
scatter::word add_terms(const scatter::add_job<Source>& job, std::int64_t first, int count,
                        int copy, bool is_own) {
  using R = typename Source::result;
  constexpr int most = scatter_digits::most_terms;
  constexpr bool are_products = !std::is_same_v<typename Source::term, R>;
  constexpr int digits = are_products || std::is_same_v<R, double> ? 2 : 1;
  const Source& source = job.source;
  std::int64_t bins[most];
  R terms[2][most];
  scatter_digits cut;
  cut_work<Source> work{{bins, 1, true}, code_of<R>, terms[0], 1,
                        terms[1],        count,      job.bins, copy * job.bins.count,
                        job.table.slots, cut};
  if constexpr (are_products) {
    source.list(first, count, bins, terms[0], terms[1]);
  } else if (!source.is_vector()) {
    source.list(first, count, bins, terms[0]);
  } else {
    const std::int64_t index_bytes = source.index.wide ? 8 : 4;
    const std::int64_t bytes = source.x.type == code_of<R> ? sizeof(R) : sizeof(R) / 2;
    work.bins = {
        static_cast<const char*>(source.index.first) + first * source.index.stride * index_bytes,
        source.index.stride, source.index.wide};
    work.type = source.x.type;
    work.x = static_cast<const char*>(source.x.first) + first * source.x.step * bytes;
    work.stride = source.x.step;
  }
  run_kernel(work);
  is_own ? add_to_own<digits>(job.table, cut, work.entries)
         : add_to_shared<digits>(job.table, cut, work.entries);
  return work.planes;
}

/// Threads take tiles in turn, since the terms of a round may all lie together.
template <class Source>
void run(engine& engine, const scatter::add_job<Source>& job) {
  constexpr int tile = 1 << scatter::round_marks::least_tile_bits;
  constexpr int most = scatter_digits::most_terms;
  const int threads = threads_for(job.source.size, engine.cpu_threads);
  in_parallel(threads, threads, [&](int thread, std::int64_t, std::int64_t) {
    scatter::word used = 0;
    for (std::int64_t first = std::int64_t{thread} * tile; first < job.source.size;
         first += std::int64_t{threads} * tile) {
      if (job.skips(first)) continue;
      for (std::int64_t i = first; i < first + job.size_of(first, tile); i += most) {
        used |= add_terms(job, i, job.size_of(i, most), thread % job.copies, threads <= job.copies);
      }
    }
    scatter::set_bits(job.table.status->planes_used, used);
  });
}

}  // namespace twinvec::detail::cpu
