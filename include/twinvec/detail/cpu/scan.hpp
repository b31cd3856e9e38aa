#pragma once
// Threads take whole rows of a scan, or strips of neighbouring ones. If there are too few of those,
// they first add up pieces of each, and then scan each piece from the total of those before it.

#include <vector>

#include "scan_rows.hpp"

namespace twinvec::detail::cpu {

template <class Op>
class scan_strips {
 public:
  scan_strips(const scan_job<Op>& job, int threads)
      : job_{job},
        threads_{threads},
        // One or two columns would leave most lanes idle.
        across_{(job.are_columns() && job.count > 2) ||
                (job.length < least_along && job.count > 1)} {
    if (across_) {
      const std::int64_t widest = job.are_columns() ? running_sums::most : least_strip;
      const std::int64_t wanted = round_up(divide_rounding_up(job.count, threads), 16);
      width_ = lesser(greater(wanted, least_strip), widest);
    }
    strips_ = divide_rounding_up(job.count, width_);
    // Cutting reads the rows twice.
    if (2 * strips_ <= threads) pieces_ = lesser(threads / strips_, job.length);
  }

  void run() const {
    std::vector<total> totals(static_cast<std::size_t>(pieces_ > 1 ? pieces_ * job_.count : 0));
    if (pieces_ > 1) {
      // The slots of a piece get the totals of the piece before it, and then of all before it.
      for_each_task(pieces_ - 1, [&](std::int64_t strip, std::int64_t piece) {
        scan(strip, piece, false, &totals[(piece + 1) * job_.count + strip * width_]);
      });
      for (std::size_t k = 2 * job_.count; k < totals.size(); ++k) {
        totals[k].merge(totals[k - job_.count]);
      }
    }
    for_each_task(pieces_, [&](std::int64_t strip, std::int64_t piece) {
      scan(strip, piece, true,
           pieces_ > 1 ? &totals[piece * job_.count + strip * width_] : nullptr);
    });
  }

 private:
  using total = typename row_scanner<Op>::total;
  /// Shorter rows do not repay the start of a block.
  static constexpr std::int64_t least_along = 24;
  static constexpr std::int64_t least_strip = 64;

  template <class F>
  void for_each_task(std::int64_t pieces, F f) const {
    const std::int64_t tasks = strips_ * pieces;
    in_parallel(static_cast<int>(lesser<std::int64_t>(threads_, tasks)), tasks,
                [&](int, std::int64_t begin, std::int64_t end) {
                  for (; begin < end; ++begin) {
                    pieces == 1 ? f(begin, 0) : f(begin / pieces, begin % pieces);
                  }
                });
  }

  /// Works on copies of the totals, so that threads do not share cache lines.
  void scan(std::int64_t strip, std::int64_t piece, bool writes, total* totals) const {
    const auto start_of = [&](std::int64_t p) {
      return p == pieces_ ? job_.length : p == 0 ? 0 : job_.length / pieces_ * p;
    };
    const std::int64_t first = strip * width_;
    const auto count = static_cast<int>(lesser(width_, job_.count - first));
    total rests[running_sums::most];
    for (int k = 0; k < count; ++k) {
      totals != nullptr ? rests[k].assign(totals[k]) : rests[k].clear();
    }
    row_scanner<Op> scanner{job_, start_of(piece), start_of(piece + 1), writes};
    across_ ? scanner.across(first, count, rests) : scanner.along(first, rests[0]);
    for (int k = 0; !writes && k < count; ++k) totals[k].assign(rests[k]);
  }

  const scan_job<Op>& job_;
  int threads_;
  bool across_;
  std::int64_t width_ = 1;
  std::int64_t strips_;
  std::int64_t pieces_ = 1;
};

template <class Op>
void run(engine& engine, const scan_job<Op>& job) {
  scan_strips<Op>{job, threads_for(job.count * job.length, engine.cpu_threads)}.run();
}

}  // namespace twinvec::detail::cpu
