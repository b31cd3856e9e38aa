#pragma once
// The kernels of a scan.

#include "../work.hpp"
#include "sums.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

/// The multiples of 2^-51 `reach`, for a power of two. Sums of them are exact, in any order, while
/// they stay within four times the reach.
struct grid {
  double reach;

  /// The least that reaches past x.
  static grid around(double x) {
    return {2 * from_bits(bits_of(greater(x, 0x1p-900)) & std::uint64_t{0x7ff} << 52)};
  }

  /// The grid for what this one leaves of the numbers in a block, which is half a step of each.
  [[nodiscard]] grid finer() const { return {reach * (scan_block<double>::most * 0x1p-51)}; }

  [[nodiscard]] double step() const { return reach * 0x1p-51; }

  /// Moves the part of x that is on the grid out of it.
  template <class V>
  V take(V& x) const {
    const V part = (x + 3 * reach) - 3 * reach;
    x -= part;
    return part;
  }
};

inline double sum_of_lanes(doubles x) {
  return fold_lanes(x, [](doubles a, doubles b) { return a + b; });
}

/// Adds the lanes in turn to a sum, which is in all lanes of `sum`, and returns the prefixes.
template <int Span = 1>
doubles add_in_turn(doubles& sum, doubles x) {
  if constexpr (Span < width) {
    return add_in_turn<2 * Span>(sum,
                                 x + pick<[](int l) { return width + l - Span; }>(doubles{}, x));
  } else {
    return std::exchange(sum, sum + pick<[](int) { return width - 1; }>(x, x)) + x;
  }
}

/// `nearest_sum`, for an exact sum of R. Rounding that twice is only wrong from a midpoint of two
/// floats, which is far cheaper to look for than to mend without directed rounding.
template <class R>
vec<R, width> nearest_prefix(doubles high, doubles low) {
  if constexpr (std::is_same_v<R, float> && !rounded_sums::is_directed) {
    const doubles sum = high + low;
    const words is_midpoint = bits_of(sum) << 35 == std::uint64_t{1} << 63;
    if (lane_bits(is_midpoint & (low != 0)) == 0) [[likely]] {
      return convert<float>(sum);
    }
  }
  return nearest_sum<R>(high, low);
}

/// A block of a row. Each number is split over two grids, so its prefixes are two exact sums, plus
/// a remainder that is nearly always zero.
template <class R>
class block_scan {
 public:
  explicit block_scan(const scan_block<R>& work) : at_{work.at}, count_{work.count} {}

  bool run(running_sum<R>& sum, sparse_sum<R>& rest) {
    const double size = read() + std::fabs(sum.high) + std::fabs(sum.low);
    // The grids would lose the sign of a sum of minus zeros.
    const bool may_be_minus_zero =
        bits_of(sum.high) == bits_of(-0.0) && bits_of(x_[0]) == bits_of(-0.0);
    if (!(size < 0x1p1000) || may_be_minus_zero) return false;
    coarse_ = grid::around(size);
    fine_ = coarse_.finer();
    double left[] = {sum.high, sum.low};
    const double high = coarse_.take(left[0]) + coarse_.take(left[1]);
    const double low = fine_.take(left[0]) + fine_.take(left[1]);
    double slack = sum.slack + 2 * (std::fabs(left[0]) + std::fabs(left[1]));

    outcome end = at_.y == nullptr ? pass<false, false>(high, low, 0)
                  : slack == 0     ? pass<true, false>(high, low, 0)
                                   : outcome{0, 0, true, false};
    if (at_.y != nullptr && end.has_remainders) {
      double margin = slack + count_ * fine_.step();
      if (margin < fine_.reach) end = pass<true, true>(high, low, fine_.take(margin));
      if (!end.is_decided || !(margin < fine_.reach)) return restore();
    }

    for (const double one : left) add_to(rest, one);
    if (end.has_remainders) slack += 2 * add_remainders(rest);
    const split_sum total = detail::two_sum(end.high, end.low);
    sum = {total.sum, total.error, slack};
    return true;
  }

 private:
  struct outcome {
    double high;
    double low;
    bool has_remainders;
    bool is_decided;
  };

  /// Returns the sum of the magnitudes.
  double read() {
    const std::int64_t element_bytes = at_.type == code_of<R> ? sizeof(R) : 2;
    doubles size{};
    const scan_place<R> at = at_;
    const auto read_from = [&](element type, std::int64_t stride) {
      for_each_vector(0, count_, [&](int i, int count) {
        const doubles x = load_reals<R>(at.x, type, i * stride, stride, count);
        size += absolute(x);
        store(x_ + i, x);
      });
    };
    at.type == code_of<R>&& at.x_stride == 1 ? read_from(code_of<R>, 1)
                                             : read_from(at.type, at.x_stride);
    ahead_ = {static_cast<const char*>(at_.x), at_.x_stride * element_bytes};
    return sum_of_lanes(size);
  }

  /// With `Margin`, the outputs are those of both ends of a range around each prefix.
  template <bool Writes, bool Margin>
  outcome pass(double first_high, double first_low, double margin) const {
    const grid coarse = coarse_;
    const grid fine = fine_;
    const scan_place<R> at = at_;
    const auto [x_bytes, x_stride_bytes] = ahead_;
    doubles high = Writes ? splat<doubles>(first_high) : doubles{};
    doubles low = Writes ? splat<doubles>(first_low) : doubles{};
    unsigned_words remainders{};
    auto differences = bits_of(vec<R, width>{});
    for_each_vector(0, count_, [&](int i, int count) {
      // The next block would otherwise not be on its way while this one is worked on.
      prefetch(x_bytes, (i + scan_block<R>::most) * x_stride_bytes);
      auto x = load<doubles>(x_ + i);
      const doubles high_part = coarse.take(x);
      const doubles low_part = fine.take(x);
      remainders |= bits_of(x);
      if constexpr (Writes) {
        doubles highs = add_in_turn(high, high_part);
        doubles lows = add_in_turn(low, low_part);
        if (at.exclusive) {
          highs -= high_part;
          lows -= low_part;
        }
        const auto outputs =
            Margin ? nearest_sum<R>(highs, lows + margin) : nearest_prefix<R>(highs, lows);
        if (Margin) differences |= bits_of(outputs) ^ bits_of(nearest_sum<R>(highs, lows - margin));
        read_ahead(at.y + i * at.y_stride);
        store_lanes(at.y + i * at.y_stride, at.y_stride, count, outputs);
      } else {
        high += high_part;
        low += low_part;
      }
    });
    return {Writes ? high[0] : first_high + sum_of_lanes(high),
            Writes ? low[0] : first_low + sum_of_lanes(low), lane_bits(remainders << 1 != 0) != 0,
            lane_bits(convert<std::uint64_t>(differences) != 0) == 0};
  }

  /// A third grid takes most of them together. Returns the sum of their magnitudes.
  double add_remainders(sparse_sum<R>& rest) const {
    const grid finest = fine_.finer();
    doubles sum{};
    doubles size{};
    for (int i = 0; i < count_; i += width) {
      auto x = load<doubles>(x_ + i);
      coarse_.take(x);
      fine_.take(x);
      size += absolute(x);
      sum += finest.take(x);
      for (unsigned left = lane_bits(x != 0); left != 0; left &= left - 1) {
        add_to(rest, x[__builtin_ctz(left)]);
      }
    }
    add_to(rest, sum_of_lanes(sum));
    return sum_of_lanes(size);
  }

  [[gnu::noinline, gnu::flatten]] static void add_to(sparse_sum<R>& rest, double x) {
    if (x != 0) rest.add(x);
  }

  /// Undoes the outputs of a scan in place.
  [[nodiscard]] bool restore() const {
    for (int i = 0; at_.x == at_.y && i < count_; ++i) {
      at_.y[i * at_.y_stride] = static_cast<R>(x_[i]);
    }
    return false;
  }

  struct bytes {
    const char* first;
    std::int64_t stride;
  };

  alignas(64) double x_[scan_block<R>::most];
  scan_place<R> at_;
  bytes ahead_;
  int count_;
  grid coarse_;
  grid fine_;
};

template <class R>
void run(scan_block<R>& work) {
  work.succeeded = block_scan<R>{work}.run(work.sum, work.rest);
}

/// Each lane does what `running_sum::try_add` does.
template <class R>
void run(scan_lanes<R>& shared) {
  const scan_lanes<R> work = shared;  // A copy that no store can alias.
  const scan_place<R>& at = work.at;
  running_sums& sums = work.sums;
  const std::int64_t element_bytes = at.type == code_of<R> ? sizeof(R) : 2;
  const auto bytes_ahead = [&](std::int64_t stride, std::int64_t step, std::int64_t bytes) {
    if (std::abs(stride) < std::abs(step)) return step * work.count * bytes;
    return stride * bytes * (2 + page_bytes / (std::abs(stride * bytes) + 1));
  };
  const std::int64_t x_ahead = bytes_ahead(at.x_stride, work.x_step, element_bytes);
  const std::int64_t y_ahead = bytes_ahead(at.y_stride, work.y_step, sizeof(R));
  for (std::int64_t i = 0; i < work.length; ++i) {
    for (int k = 0; k < work.count; k += width) {
      const int count = lesser(work.count - k, width);
      const std::int64_t offset = i * at.x_stride + k * work.x_step;
      prefetch(static_cast<const char*>(at.x) + offset * element_bytes, x_ahead);
      const doubles x = load_reals<R>(at.x, at.type, offset, work.x_step, count);
      const auto old_high = load<doubles>(sums.high + k);
      const auto old_low = load<doubles>(sums.low + k);
      const auto [high, error] = two_sum(old_high, x);
      const auto [low, lost] = two_sum(old_low, error);
      const words is_special = ~(is_finite(old_high) & is_finite(x));
      words is_hard = lost != 0;
      doubles rounded = high;
      if (at.y != nullptr) {
        const auto slack = load<doubles>(sums.slack + k);
        const doubles margin = slack == 0 ? 0.0 : slack + absolute(low) * 0x1p-51;
        rounded = convert<double>(nearest_sum<R>(high, -(margin - low)));  // Keeps a -0.
        if (lane_bits(slack != 0) != 0) {
          is_hard |= rounded != convert<double>(nearest_sum<R>(high, low + margin));
        }
        rounded = is_special ? high : rounded;
      }
      is_hard &= ~is_special & (lane_numbers<words>() < count);
      store(sums.high + k, high);
      store(sums.low + k, is_special ? old_low : low);
      for (unsigned left = lane_bits(is_hard); left != 0; left &= left - 1) [[unlikely]] {
        const int l = __builtin_ctz(left);
        sums.high[k + l] = old_high[l];
        sums.low[k + l] = old_low[l];
        const double output = work.add_slowly(k + l, static_cast<R>(x[l]));
        rounded = lane_numbers<words>() == l ? output : rounded;
      }
      if (at.y == nullptr) continue;
      doubles outputs = rounded;
      if (at.exclusive) {
        outputs = load<doubles>(sums.last + k);
        store(sums.last + k, rounded);
      }
      R* y = at.y + i * at.y_stride + k * work.y_step;
      prefetch(y, y_ahead);
      store_lanes(y, work.y_step, count, convert<R>(outputs));
    }
  }
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
