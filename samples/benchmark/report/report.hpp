#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "../harness.hpp"

namespace benchmark {

/// What the cells of a group's table show.
enum class unit { gigabytes_a_second, microseconds, ulps, ratios, worst_ratios, ranged_ratios };

/// How twinvec did against one target, for one operation and type.
struct score {
  std::string target;
  std::string operation;
  std::string type;
  double least = 0;
  /// twinvec's speed over the peer's, in the worst of the trials covered; 0 if `failed`.
  double ratio = 0;
  std::string peer;
  /// Which trial was the worst, if there were several.
  std::string worst_case;
  /// Whether one of the contenders failed its check, so that its time means nothing.
  bool failed = false;

  [[nodiscard]] bool met() const { return !failed && ratio >= least; }
};

/// A context's workspace is to stay below this.
inline constexpr std::size_t workspace_limit = 4 * mebibyte;

/// A score for every target that the records cover, in the order of the targets.
std::vector<score> score_targets(const std::vector<record>& records);

/// "2^16" for a power of two, else the plain number.
std::string length_text(std::size_t n);

/// A line for each trial and type, and a column for each contender.
void print_trials(const std::vector<record>& records, const std::string& group, unit shown);

/// A line for each case of the group `name`, with its ratios and times.
void print_cases(const std::vector<record>& records, const std::string& name);

/// A line for each case and type, with each median and the range of its rounds.
void print_ranged_cases(const std::vector<record>& records, const std::string& name);

/// A line for each series of a sweep and each back end, with its worst step for each type.
void print_worst_steps(const std::vector<record>& records, const std::string& name);

/// The platform, the notes, the failures and, last, the targets.
void print_summary(const findings& found, const std::vector<score>& scores);

/// Throws if the file cannot be written.
void write_json(const std::string& path, const findings& found, const std::vector<score>& scores,
                const std::string& method);

}  // namespace benchmark
