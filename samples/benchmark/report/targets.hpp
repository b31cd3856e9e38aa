#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "../settings.hpp"

namespace benchmark {

/// A claim of the form "`contender` is at least `least` times as fast as the fastest of `peers`".
struct target {
  std::string group;
  std::string contender;
  double least = 0;
  /// The peers in words, and the conditions.
  std::string versus;
  filter operations = {};
  /// By default, all that are not twinvec.
  filter peers = {};
  filter types = {};
  /// Set where the claim covers a range of lengths, of which the worst is scored.
  std::optional<std::size_t> longest = std::nullopt;
  /// Set where the yardstick is another operation.
  std::string peer_operation = {};
  /// Whether only the worst of the operations is scored.
  bool pooled = false;
};

/// twinvec's speed targets, which are set for an H100.
std::vector<target> speed_targets();

}  // namespace benchmark
