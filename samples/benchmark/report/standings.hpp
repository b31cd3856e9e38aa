#pragma once

#include <optional>
#include <string>
#include <vector>

#include "../harness.hpp"

namespace benchmark {

/// The least and the greatest of a figure over the rounds.
struct range {
  double least;
  double greatest;
};

/// None if there are no values.
std::optional<range> range_of(const std::vector<double>& values);

/// How one back end did in one case. It points into the records.
struct standing {
  const record* ours;
  const case_label* label;
  /// The fastest peer that passed its check, or the case that this one is set beside; may be null.
  const record* yardstick = nullptr;
  /// The yardstick's time over ours. None without a yardstick, or if we failed.
  std::optional<double> ratio = std::nullopt;
  /// Of the same ratio within each round, where the records keep their rounds.
  std::optional<range> ratio_range = std::nullopt;
  /// The target; 0 if there is none.
  double least = 0;

  [[nodiscard]] bool is_scored() const { return least > 0 && (ratio || ours->failed()); }
  [[nodiscard]] bool is_miss() const { return is_scored() && ratio.value_or(0) < least; }
  /// The ratio as a multiple of the target, by which scored standings are ranked.
  [[nodiscard]] double margin() const { return ratio.value_or(0) / least; }
};

/// One for each of twinvec's records that is of a case, in their order.
std::vector<standing> standings_of(const std::vector<record>& records);

}  // namespace benchmark
