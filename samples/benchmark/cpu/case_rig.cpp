#include "case_rig.hpp"

namespace benchmark::cpu {
namespace {

constexpr int case_rounds = 9;

/// Makes each turn start with a call that wakes the contender's threads, after a rest if another
/// library's threads may still spin.
void wake_before_turns(contender& entry, bool after_a_rest) {
  entry.prepare = [after_a_rest, call = entry.call] {
    if (after_a_rest) wait_until_threads_sleep();
    call();
  };
}

}  // namespace

case_rig::case_rig(host_rig& host, const openblas& blas, inputs& data, bool all_cores)
    : host_{&host},
      blas_{&blas},
      data_{&data},
      all_cores_{all_cores},
      ours_{tv::impl::cpu, {.cpu_threads = all_cores ? 0 : 1}},
      theirs_{tv::impl::cpu, {.cpu_threads = all_cores ? 0 : 1}} {}

void case_rig::run(std::size_t n, std::size_t bytes, contender ours,
                   std::optional<yardstick> theirs) {
  using enum yardstick::runs_on;
  if (all_cores_ && bytes >= short_call_bytes) {
    const bool two_pools = theirs && theirs->threads == openblas && blas_->has_own_threads();
    wake_before_turns(ours, two_pools);
    if (theirs && theirs->threads != one_thread) wake_before_turns(theirs->entry, two_pools);
  }
  std::vector<contender> field{std::move(ours)};
  if (theirs) field.push_back(std::move(theirs->entry));
  const auto calls = static_cast<int>(work_.n / n);
  work_.n = n;
  work_.bytes = bytes;
  blas_->use_all_cores(all_cores_);
  runner().run_trial(
      work_, {.clock = host_clock, .rounds = case_rounds, .calls = calls, .in_full = true}, field);
  blas_->use_all_cores(true);  // For the next case's data and answers.
}

}  // namespace benchmark::cpu
