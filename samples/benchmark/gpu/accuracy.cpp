// The error of sums and dot products as their terms cancel more and more. Nothing is timed.

#include <cmath>
#include <limits>

#include "../operations.hpp"
#include "basics.hpp"
#include "trials.hpp"

namespace benchmark {
namespace {

constexpr std::size_t length = std::size_t{1} << 16;

/// The sum of the terms' magnitudes over the magnitude of their sum.
template <class T>
double condition_of(const operands<T>& v, bool products, const answer& expected) {
  double magnitudes = 0;
  for (std::size_t i = 0; i < v.x.size(); ++i) {
    magnitudes += std::abs(static_cast<double>(v.x.data()[i]) * (products ? v.y.data()[i] : 1));
  }
  return magnitudes / std::abs(expected.parts.front());
}

template <class T>
void measure(gpu_rig& gpu, std::size_t n, bool products) {
  const reduction<T> reduce = products ? operation::dot<T> : operation::sum<T>;
  const answer expected = answer_for(gpu, reduce, n, terms::up_to_one);
  std::vector<contender> field =
      twinvec_reductions(gpu, modes::exact_and_fast, reduce, n, expected);
  const auto peers = (products ? basics<T>::dot_peers : basics<T>::sum_peers)(gpu, n, expected);
  field.insert(field.end(), peers.begin(), peers.end());

  const workload work{products ? "dot" : "sum", type_name<T>, n, (products ? 2 : 1) * n * sizeof(T),
                      condition_of(gpu.mirror().vectors<T>(n), products, expected)};
  gpu.runner().run_trial(work, {.clock = host_clock, .rounds = 0}, field);
}

}  // namespace

void measure_accuracy(gpu_rig& gpu) {
  gpu.runner().for_types<float, double>([&]<class T>() {
    const std::size_t n = gpu.runner().chosen().length<T>(length * sizeof(T));
    // The last step lies past what twice the precision of T could sum.
    constexpr int steps = 10;
    constexpr int bits_a_step = std::numeric_limits<T>::digits / 4;
    for (int step = 0; step <= steps; ++step) {
      const double residue = std::ldexp(1.0, -step * bits_a_step);
      gpu.fill_inputs<T>(n, {pattern::ill_conditioned, 1, residue}, {pattern::weights, 2});
      measure<T>(gpu, n, false);
      measure<T>(gpu, n, true);
    }
  });
}

}  // namespace benchmark
