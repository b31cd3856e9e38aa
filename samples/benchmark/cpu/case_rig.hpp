#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "../reductions.hpp"
#include "expected.hpp"
#include "inputs.hpp"
#include "openblas.hpp"

namespace benchmark::cpu {

/// What twinvec is set beside in a case.
struct yardstick {
  enum class runs_on { one_thread, twinvec, openblas };

  contender entry;
  runs_on threads;
};

/// Makes and times the contenders of the cases, on one thread or on all cores. twinvec and its
/// yardstick write to memory of their own, and the checks read what the last timed call left there.
/// A `call` takes the view of its results, after the context if it is twinvec's.
class case_rig {
 public:
  case_rig(host_rig& host, const openblas& blas, inputs& data, bool all_cores);

  [[nodiscard]] harness& runner() const { return host_->runner(); }
  [[nodiscard]] inputs& data() const { return *data_; }
  /// For the answers; it has all cores.
  [[nodiscard]] tv::context& reference() const { return host_->reference(); }

  /// Calls `trial`, which ends in `run`, if --case admits `name`. Only one thread has targets.
  template <class T>
  void attempt(const std::string& name, family kin, const action& trial) {
    work_ = {.operation = name,
             .type = type_name<T>,
             .n = data_->length<T>(),
             .label = case_label{all_cores_ ? family::unscored : kin}};
    runner().attempt_case(name, work_.type, trial);
  }

  /// Times calls on n elements that move `bytes`. A turn has as many as fit in a whole operand.
  void run(std::size_t n, std::size_t bytes, contender ours, std::optional<yardstick> theirs);

  template <class R, class Call>
  contender twinvec(const expected<R>& wanted, Call call) {
    const auto bound = [this, call](tv::view<R> out) { call(ours_, out); };
    return counting_second_passes(
        ours_, checked(name_of(ours_), wanted, claim::exact, our_results<R>(), bound));
  }

  /// twinvec on other work, which `name` describes.
  template <class R, class Call>
  yardstick other_twinvec(const std::string& name, const expected<R>& wanted, Call call) {
    const auto bound = [this, call](tv::view<R> out) { call(theirs_, out); };
    return {checked(name, wanted, claim::exact, their_results<R>(), bound),
            yardstick::runs_on::twinvec};
  }

  /// twinvec's sum of the first n normal numbers.
  template <class T>
  yardstick flat_sum(std::size_t n) {
    const tv::view<const T> x{data_->x<T>().data(), n};
    return other_twinvec(std::string{"normal tv::sum, "} + type_name<T>,
                         expect_one(accumulated<T>(reference(), x)),
                         [x](tv::context& ctx, tv::view<T> out) { tv::sum(ctx, x, out); });
  }

  template <class R, class Call>
  yardstick serial(const std::string& name, const expected<R>& wanted, Call call) {
    return {checked(name, wanted, claim::inexact, their_results<R>(), call),
            yardstick::runs_on::one_thread};
  }

  /// `call` first takes the routine that `openblas::routine` finds. None without OpenBLAS.
  template <class T, class Signature, class R, class Call>
  std::optional<yardstick> blas(const std::string& prefix, const std::string& name,
                                const expected<R>& wanted, Call call) {
    if (!*blas_) return std::nullopt;
    Signature* const routine = blas_->routine<T, Signature>(name, prefix);
    const auto bound = [=](tv::view<R> out) { call(routine, out); };
    return yardstick{
        checked("OpenBLAS " + prefix + name, wanted, claim::inexact, their_results<R>(), bound),
        yardstick::runs_on::openblas};
  }

  /// Each has room for an operand.
  template <class R>
  [[nodiscard]] R* our_results() const {
    return host_->vectors<R>(0).y.data();
  }
  template <class R>
  [[nodiscard]] R* their_results() const {
    return host_->vectors<R>(0).z.data();
  }

 private:
  template <class R, class Call>
  static contender checked(std::string name, const expected<R>& wanted, claim promised, R* results,
                           Call call) {
    std::memset(static_cast<void*>(results), poison, wanted.count * sizeof(R));
    return {std::move(name), [call, out = tv::view<R>{results, wanted.count}] { call(out); },
            [=] {
              std::vector<R> sampled;
              sampled.reserve(wanted.places.size());
              for (const std::size_t place : wanted.places) sampled.push_back(results[place]);
              return judge(wanted.values, parts_in(sampled), promised);
            }};
  }

  host_rig* host_;
  const openblas* blas_;
  inputs* data_;
  bool all_cores_;
  tv::context ours_;
  tv::context theirs_;  ///< Apart, so that the second passes of `ours_` can be counted.
  workload work_;
};

}  // namespace benchmark::cpu
