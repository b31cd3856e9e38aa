#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "../support/progress_line.hpp"
#include "case_label.hpp"
#include "checks.hpp"
#include "settings.hpp"

namespace benchmark {

using action = std::function<void()>;

/// One way to do the work of a trial. The names of twinvec's start with "tv::"; where twinvec
/// is the yardstick, that comes later in the name.
struct contender {
  std::string name;
  action call;
  /// Runs after the timing, so that it also sees any harm done by repeated calls.
  std::function<verdict()> check;
  /// If there is one, it runs untimed before each round.
  action prepare = {};
};

inline bool names_twinvec(const std::string& contender) { return contender.starts_with("tv::"); }

/// The work that the contenders of one trial share.
struct workload {
  std::string operation;
  std::string type = {};
  std::size_t n = 0;
  std::size_t bytes = 0;  ///< The least that one call must read and write.
  std::optional<double> condition = std::nullopt;
  std::optional<case_label> label = std::nullopt;
};

/// How a trial is timed.
struct schedule {
  /// Gives the seconds that one of `calls` calls in a row takes.
  std::function<double(const action& call, int calls)> clock;
  int rounds = 0;
  int calls = 0;
  bool warm_up = true;
  /// Whether even a slow contender runs in every round, and the records keep the rounds.
  bool in_full = false;
};

/// How a trial is timed whose calls may take microseconds, or seconds.
struct pace {
  /// As `schedule::clock`, but it makes no untimed call.
  std::function<double(const action& call, int calls)> clock;
  int rounds = 0;
  /// A turn is this many calls in a row, or as many as fit in `turn_seconds`, but at least one.
  int calls = 0;
  double turn_seconds = 0;
};

/// A `schedule::clock` for calls that wait.
double host_clock(const action& call, int calls);

struct record {
  std::string group;
  workload work;
  std::string contender;
  std::optional<double> seconds = std::nullopt;  ///< The median of the rounds.
  std::vector<double> rounds = {};  ///< The seconds in each, if the trial was timed in full.
  verdict outcome = {};

  [[nodiscard]] bool failed() const { return !outcome.failure.empty(); }
  [[nodiscard]] bool is_twinvec() const { return names_twinvec(contender); }
  /// Of twinvec, also as a yardstick, or of the benchmark itself, and not of a peer.
  [[nodiscard]] bool is_our_failure() const {
    return failed() && (contender.find("tv::") != std::string::npos || contender == "benchmark");
  }
};

/// All that a run finds.
struct findings {
  std::vector<record> records;
  /// Hardware and versions, as pairs of a name and a value.
  std::vector<std::pair<std::string, std::string>> platform;
  /// What was skipped or cut down, and why.
  std::vector<std::string> notes;
  /// The most that any GPU context held after its work on device operands.
  std::optional<std::size_t> workspace_bytes;
};

/// Times and checks contenders, and keeps the records. A failure becomes a record too.
class harness {
 public:
  explicit harness(settings chosen) : chosen_{std::move(chosen)} {}

  [[nodiscard]] const settings& chosen() const { return chosen_; }
  [[nodiscard]] findings& found() { return found_; }

  /// Files what `trials` records under `name`.
  void run_group(const std::string& name, const action& trials);

  /// Times the contenders in turn, round after round, so that drift hits all alike.
  void run_trial(const workload& work, const schedule& plan, const std::vector<contender>& field);

  /// As `run_trial`, with few calls of a slow contender: down to one, if that takes seconds.
  void run_paced_trial(const workload& work, const pace& plan, const std::vector<contender>& field);

  /// Calls `trial` if --case admits `name`.
  void attempt_case(const std::string& name, const std::string& type, const action& trial);

  /// Calls `trials.operator()<T>()` for each of the types that --type admits.
  template <class... T, class Trials>
  void for_types(Trials trials) {
    (attempt_type(type_name<T>, [&] { trials.template operator()<T>(); }), ...);
  }

  /// As `for_types`, for trials so slow that one type has to do.
  template <class Trials>
  void for_double_else_float(Trials trials) {
    if (chosen_.types.admits(type_name<double>)) {
      for_types<double>(trials);
    } else {
      for_types<float>(trials);
    }
  }

 private:
  struct tally;
  using step = std::function<void(const contender&, tally&)>;

  void take_turns(const workload& work, const std::vector<contender>& field, int rounds,
                  const step& warm_up, const step& turn, bool keep_rounds = false);
  void attempt_type(const std::string& type, const action& trials);
  void attempt_set_up(const workload& work, const action& trials);

  settings chosen_;
  findings found_;
  std::string group_;
  sample::progress_line progress_;
};

}  // namespace benchmark
