#pragma once
// The course of every reduction, written once for all back ends: the first pass, the second if
// that leaves a result open, and the waiting.

#include <cstring>

#include <twinvec/detail/destination.hpp>
#include <twinvec/detail/peers.hpp>

#include "core/dispatch.hpp"

namespace twinvec::detail {

/// An accumulator type as the host needs it, to merge and finish totals that it holds as bytes.
struct accumulator_kind {
  std::size_t bytes;
  /// `other` is the total of the elements from number `first` on.
  void (*merge)(void* total, const void* other, std::int64_t first);
  unsigned (*finish)(const void* total, const goal& aim);

  template <class Accumulator>
  static accumulator_kind of() {
    static_assert(sizeof(Accumulator) <= peers::share::most_bytes);
    return {sizeof(Accumulator),
            [](void* total, const void* other, [[maybe_unused]] std::int64_t first) {
              auto left = from_bytes<Accumulator>(total);
              auto right = from_bytes<Accumulator>(other);
              if constexpr (requires { right.count_from(first); }) right.count_from(first);
              left.merge(right);
              std::memcpy(total, &left, sizeof left);
            },
            [](const void* total, const goal& aim) {
              return from_bytes<Accumulator>(total).finish(aim);
            }};
  }

 private:
  template <class Accumulator>
  static Accumulator from_bytes(const void* bytes) {
    Accumulator value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }
};

/// Queues a pass over some operands.
using queue_pass = function_ref<void(const operands&, const delivery&)>;
/// The same for result number `result`, which matters only where each has a second pass of its own.
using queue_pass_for = function_ref<void(const operands&, const delivery&, int result)>;

/// What is left to know of a reduction once its types are gone.
struct reduction {
  /// Its `count` and `first` are filled in on the way.
  goal aim;
  argument result;
  peers* group = nullptr;
  accumulator_kind kind{};
  queue_pass first{};
  queue_pass_for second{};
  /// How often `second` may be called: once for all results together, or once for each. `run_fold`
  /// makes it 0 if the first pass is final, and only then may `second` be left empty.
  int second_passes = 1;
  /// The sums that one second pass adds up.
  int totals = 1;
};

/// The goal of giving `what` as each element of `result`.
goal goal_for(formula what, const argument& result, std::int64_t ddof = 0);

/// Checks the destination of one value, for the operands that `request` has bound.
reduction plan(call& request, formula what, const destination& to, std::int64_t ddof = 0);

/// Refuses a count, of elements in `what`, that the goal has no answer for.
void check_count(const call& request, const goal& aim, const char* what = "x");

/// Queues the passes if the result can stay on the device, and else waits for them.
void run(call& request, reduction job);

/// Waits for a second pass over all chunks, and adds what it gives to `totals`.
void add_second_pass(call& request, queue_pass pass, std::span<fixed_point> totals);

/// Runs `job` with `fold` as its first pass.
template <class Fold>
void run_fold(call& request, reduction job, const Fold& fold) {
  const auto first = [&](const operands& data, const delivery& to) {
    dispatch(request.state(), reduce_job<Fold>{fold, access<Fold>::own(data), to});
  };
  job.kind = accumulator_kind::of<typename Fold::accumulator>();
  job.first = first;
  if (!Fold::accumulator::has_second_pass) job.second_passes = 0;
  run(request, job);
}

/// Runs `job` with the first pass over `terms` that suits its accuracy and result type.
template <class Terms>
void run_first_pass(call& request, const reduction& job, const Terms& terms) {
  if constexpr (is_among<reduce_job<fast_fold<Terms>>, reduce_jobs>) {
    if (request.state().accuracy == accuracy::fast &&
        job.aim.type == code_of<typename Terms::real>) {
      return run_fold(request, job, fast_fold<Terms>{terms});
    }
  }
  if constexpr (!is_among<reduce_job<exact_fold<Terms>>, reduce_jobs>) {
    run_fold(request, job, wide_fold<Terms>{terms});
  } else if constexpr (is_among<reduce_job<wide_fold<Terms>>, reduce_jobs>) {
    job.aim.type == f64 ? run_fold(request, job, wide_fold<Terms>{terms})
                        : run_fold(request, job, exact_fold<Terms>{terms});
  } else {
    run_fold(request, job, exact_fold<Terms>{terms});
  }
}

/// Picks the operands of a second pass that reads what the first did.
inline constexpr auto same_operands = [](const operands& data, int) { return data; };

/// A `queue_pass_for` that adds `terms` exactly, over the operands that pick(operands, result)
/// gives. Integers have no second pass, and `run_fold` never asks for one.
template <class Terms, class Pick = decltype(same_operands)>
auto second_pass_of(call& request, Terms terms, Pick pick = {}) {
  return [&, terms, pick]([[maybe_unused]] const operands& data,
                          [[maybe_unused]] const delivery& to, [[maybe_unused]] int result) {
    if constexpr (!std::is_integral_v<typename Terms::real>) {
      dispatch(request.state(),
               exact_job<Terms>{terms, access<Terms>::own(pick(data, result)), to});
    }
  };
}

/// The whole of a reduction that adds up `terms`.
template <class Terms>
void run_terms(call& request, reduction job, const Terms& terms) {
  const auto second = second_pass_of(request, terms);
  job.second = second;
  job.totals = Terms::count;
  run_first_pass(request, job, terms);
}

}  // namespace twinvec::detail
