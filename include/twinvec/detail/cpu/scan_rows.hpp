#pragma once
// One thread's way through pieces of the rows of a scan.

#include <algorithm>

#include "../loop/scan.hpp"
#include "launch.hpp"
#include "work.hpp"

namespace twinvec::detail::cpu {

/// Scans elements `begin` to `end` - 1 of some rows, or without `writes` only adds them up. Each
/// row has a `total`, of the elements before at the start, and of these too at the end.
template <class Op>
class row_scanner {
 public:
  using R = typename Op::result;
  using total = scan_total<R>;

  row_scanner(const scan_job<Op>& job, std::int64_t begin, std::int64_t end, bool writes)
      : job_{job}, begin_{begin}, end_{end}, writes_{writes} {}

  row_scanner(const row_scanner&) = delete;
  row_scanner& operator=(const row_scanner&) = delete;

  ~row_scanner() {
    if (second_passes_ != 0) job_.count_second_passes(second_passes_);
  }

  /// With the lanes along one row.
  void along(std::int64_t row, total& rest) {
    if constexpr (std::is_integral_v<R>) {
      across(row, 1, &rest);
    } else {
      running_sum<R> sum;
      start(sum, rest);
      for (std::int64_t i = begin_; i < end_; i += scan_block<R>::most) {
        const auto count = static_cast<int>(lesser<std::int64_t>(end_ - i, scan_block<R>::most));
        scan_block<R> work{place_of(row, i), count, sum, rest};
        // Its first output is then that sum, whose sign the kernel would lose.
        const bool follows_minus_zero =
            job_.exclusive && i > 0 && bits_of(sum.high) == bits_of(-0.0);
        if (is_finite(sum.high) && !follows_minus_zero) run_kernel(work);
        if (!work.succeeded) scan_slowly(work.at, count, i == 0, sum, rest);
      }
      if (!writes_) sum.give_to(rest);
    }
  }

  /// With a lane for each of up to `running_sums::most` rows.
  void across(std::int64_t first, int count, total* rests) {
    if constexpr (std::is_integral_v<R>) {
      job_.op.reads_results() ? add_integers<R>(first, count, rests)
                              : add_integers<std::int32_t>(first, count, rests);
    } else {
      running_sums sums;
      const auto set = [&](int k, const running_sum<R>& sum) {
        sums.high[k] = sum.high;
        sums.low[k] = sum.low;
        sums.slack[k] = sum.slack;
      };
      const auto get = [&](int k) {
        return running_sum<R>{sums.high[k], sums.low[k], sums.slack[k]};
      };
      for (int k = 0; k < round_up(count, 8); ++k) {
        running_sum<R> sum;
        sums.last[k] = k < count && begin_ > 0 && writes_ ? rests[k].rounded() : 0;
        if (k < count) start(sum, rests[k]);
        set(k, sum);
      }
      const auto add = [&](int k, R x) {
        running_sum<R> sum = get(k);
        const R rounded = add_slowly(x, sum, rests[k]);
        set(k, sum);
        return rounded;
      };
      run_kernel(scan_lanes<R>{place_of(first, begin_), job_.x.step, job_.y.step, count,
                               end_ - begin_, sums, add});
      for (int k = 0; !writes_ && k < count; ++k) get(k).give_to(rests[k]);
    }
  }

 private:
  [[nodiscard]] scan_place<R> place_of(std::int64_t row, std::int64_t i) const {
    return {job_.op.input,
            job_.op.element_at(job_.x.pointer, job_.x.offset(row, i)),
            writes_ ? static_cast<R*>(job_.y.pointer) + job_.y.offset(row, i) : nullptr,
            job_.x.stride,
            job_.y.stride,
            job_.exclusive};
  }

  void start(running_sum<R>& sum, total& rest) const {
    if (writes_ && begin_ > 0) sum.take_from(rest);
  }

  /// The way that works for any element. Returns the rounded sum.
  R add_slowly(R x, running_sum<R>& sum, total& rest) {
    if (!is_finite(sum.high) || !is_finite(x)) return static_cast<R>(sum.high += x);
    if (writes_ ? sum.template try_spill<true>(x, rest) : sum.template try_spill<false>(x, rest)) {
      return x;
    }
    std::exchange(sum, {}).give_to(rest);
    rest.add(x);
    if (!writes_) return 0;
    ++second_passes_;
    const R rounded = rest.rounded();
    sum.take_from(rest);
    return rounded;
  }

  void scan_slowly(const scan_place<R> at, int count, bool starts_row, running_sum<R>& sum,
                   total& rest) {
    R last = at.exclusive && writes_ && !starts_row ? add_slowly(no_term<R>(), sum, rest) : 0;
    const auto put = [&](int i, R rounded) {
      if (at.y != nullptr) {
        at.y[i * at.y_stride] = at.exclusive ? std::exchange(last, rounded) : rounded;
      }
    };
    int i = 0;
    while (i < count && is_finite(sum.high)) {
      R group[4];
      const int size = lesser<int>(count - i, std::size(group));
      std::ranges::fill(group, no_term<R>());
      for (int k = 0; k < size; ++k) group[k] = job_.op.read(at.x, (i + k) * at.x_stride);
      const bool is_easy = writes_ && sum.template try_add<true>(group);
      for (int k = 0; k < size; ++k, ++i) {
        put(i, is_easy ? group[k] : add_slowly(job_.op.read(at.x, i * at.x_stride), sum, rest));
      }
    }
    double special = sum.high;
    for (; i < count && !std::isnan(special); ++i) {
      put(i, static_cast<R>(special += job_.op.read(at.x, i * at.x_stride)));
    }
    for (; i < count; ++i) put(i, static_cast<R>(special));
    sum.high = special;
  }

  template <class X>
  void add_integers(std::int64_t first, int count, total* sums) const {
    const scan_place<R> at = place_of(first, begin_);
    const std::int64_t x_step = job_.x.step;
    const std::int64_t y_step = job_.y.step;
    const std::int64_t length = end_ - begin_;
    // No output of an exclusive scan has a row's last element, so that cannot overflow.
    const std::int64_t counted = at.exclusive && end_ == job_.length ? length - 1 : length;
    bool fits = true;
    const auto add = [&](total& sum, std::int64_t i, int k) {
      R value = static_cast<const X*>(at.x)[i * at.x_stride + k * x_step];
      const R before = sum.value;
      fits &= advance(sum, value) || i >= counted;
      if (at.y != nullptr) at.y[i * at.y_stride + k * y_step] = at.exclusive ? before : value;
    };
    if (count == 1) {
      total sum = sums[0];
      for (std::int64_t i = 0; i < length; ++i) add(sum, i, 0);
      sums[0] = sum;
    } else {
      for (std::int64_t i = 0; i < length; ++i) {
        for (int k = 0; k < count; ++k) add(sums[k], i, k);
      }
    }
    if (!fits && writes_) job_.report_overflow();
  }

  const scan_job<Op>& job_;
  std::int64_t begin_;
  std::int64_t end_;
  bool writes_;
  unsigned long long second_passes_ = 0;
};

}  // namespace twinvec::detail::cpu
