#include "harness.hpp"

#include <algorithm>
#include <chrono>
#include <exception>

namespace benchmark {
namespace {

/// A contender that has used this much time sits out the rounds after `least_rounds`, so that one
/// very slow case cannot hold up the run.
constexpr double patience_seconds = 0.2;
constexpr double paced_patience_seconds = 0.02;
constexpr std::size_t least_rounds = 3;

// In a paced trial, the slower a call the fewer are made. Past the first limit its launch is too
// small a part to need hiding, past the second it gets one round, and past the third no warm-up.
constexpr double timed_alone_seconds = 1e-3;
constexpr double timed_once_seconds = 0.03;
constexpr double timed_cold_seconds = 1;

/// Runs `step` unless `outcome` is a failure already, and makes it one if `step` throws.
void attempt(verdict& outcome, const action& step) {
  if (!outcome.failure.empty()) return;
  try {
    step();
  } catch (const std::exception& error) {
    outcome.failure = std::string{"threw: "} + error.what();
  }
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

struct harness::tally {
  std::vector<double> samples;
  double spent = 0;
  double latest = 0;  ///< The seconds of one call, as last measured.
  verdict outcome;

  void add(double seconds, int calls) {
    samples.push_back(seconds);
    spent += seconds * calls;
    latest = seconds;
  }

  [[nodiscard]] bool has_used(double seconds) const {
    return samples.size() >= least_rounds && spent > seconds;
  }
};

double host_clock(const action& call, int calls) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) call();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count() / calls;
}

void harness::run_group(const std::string& name, const action& trials) {
  group_ = name;
  progress_.show(name);
  attempt_set_up({"set-up"}, trials);
  progress_.show("");
}

void harness::run_trial(const workload& work, const schedule& plan,
                        const std::vector<contender>& field) {
  const auto warm_up = [&](const contender& entry, tally&) {
    if (plan.warm_up) plan.clock(entry.call, 1);
  };
  const auto turn = [&](const contender& entry, tally& mine) {
    if (!plan.in_full && mine.has_used(patience_seconds)) return;
    if (entry.prepare) entry.prepare();
    mine.add(plan.clock(entry.call, plan.calls), plan.calls);
  };
  take_turns(work, field, plan.rounds, warm_up, turn, plan.in_full);
}

void harness::run_paced_trial(const workload& work, const pace& plan,
                              const std::vector<contender>& field) {
  const auto warm_up = [&](const contender& entry, tally& mine) {
    if (entry.prepare) entry.prepare();
    mine.latest = plan.clock(entry.call, 1);
    // A peer's first call may spend as long on loading its library.
    if (mine.latest > timed_cold_seconds && names_twinvec(entry.name)) mine.add(mine.latest, 1);
  };
  const auto turn = [&](const contender& entry, tally& mine) {
    if (!mine.samples.empty() && mine.latest > timed_once_seconds) return;
    if (mine.has_used(paced_patience_seconds)) return;
    if (entry.prepare) entry.prepare();
    if (mine.latest > timed_alone_seconds) {
      mine.latest = plan.clock(entry.call, 1);
      if (mine.latest > timed_alone_seconds) return mine.add(mine.latest, 1);
    }
    const auto calls =
        static_cast<int>(std::clamp<double>(plan.turn_seconds / mine.latest, 1, plan.calls));
    entry.call();  // Keeps the GPU busy while the timed calls are queued.
    mine.add(plan.clock(entry.call, calls), calls);
  };
  take_turns(work, field, plan.rounds, warm_up, turn);
}

void harness::attempt_case(const std::string& name, const std::string& type, const action& trial) {
  if (chosen_.admits_case(name)) attempt_set_up({name, type}, trial);
}

void harness::take_turns(const workload& work, const std::vector<contender>& field, int rounds,
                         const step& warm_up, const step& turn, bool keep_rounds) {
  if (!chosen_.admits_case(work.operation)) return;
  progress_.show(group_ + ": " + work.operation + ", " + work.type + ", " + std::to_string(work.n) +
                 " elements (" + std::to_string(found_.records.size()) + " results so far)");
  std::vector<tally> tallies(field.size());
  for (std::size_t i = 0; i < field.size(); ++i) {
    attempt(tallies[i].outcome, [&] { warm_up(field[i], tallies[i]); });
  }
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t place = 0; place < field.size(); ++place) {
      const std::size_t i = (place + round) % field.size();  // Each round has another first runner.
      attempt(tallies[i].outcome, [&] { turn(field[i], tallies[i]); });
    }
  }
  for (std::size_t i = 0; i < field.size(); ++i) {
    tally& mine = tallies[i];
    attempt(mine.outcome, [&] { mine.outcome = field[i].check(); });
    record result{.group = group_, .work = work, .contender = field[i].name};
    if (!mine.samples.empty()) result.seconds = median(mine.samples);
    if (keep_rounds) result.rounds = mine.samples;
    result.outcome = mine.outcome;
    found_.records.push_back(std::move(result));
  }
}

void harness::attempt_type(const std::string& type, const action& trials) {
  if (chosen_.types.admits(type)) attempt_set_up({"set-up", type}, trials);
}

void harness::attempt_set_up(const workload& work, const action& trials) {
  record result{.group = group_, .work = work, .contender = "benchmark"};
  attempt(result.outcome, trials);
  if (result.failed()) found_.records.push_back(std::move(result));
}

}  // namespace benchmark
