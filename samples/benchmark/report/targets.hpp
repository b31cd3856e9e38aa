#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "../case_label.hpp"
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

/// The least ratio, on each back end, for every case of a family; 0 where there is no target.
struct family_target {
  family kin;
  const char* name;
  double raw = 0;
  double thrust = 0;
  double cpu = 0;  ///< On one thread.
};

/// The targets of the cases. Those of `raw` and `thrust` are also for an H100.
const std::vector<family_target>& family_targets();

/// The target of a back end in a case, which a sweep halves; 0 if there is none.
double least_ratio(const case_label& label, const std::string& contender);

}  // namespace benchmark
