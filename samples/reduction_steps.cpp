// What each step from the plainest sum kernel to a tuned one gains, and then what exactness costs.
// kernels/ladder.cuh has the kernels.

#include <cstdint>
#include <cstdio>
#include <limits>
#include <random>
#include <twinvec/twinvec.hpp>
#include <vector>

#include "kernels/ladder.hpp"
#include "support/sample.hpp"

namespace {

/// Fills x with 1, 2, -1 and -2 at random, and returns their sum. Partial sums stay near the root
/// of n, far below 2^24, so every order of adding is exact and one element missed fails the check.
template <class T>
T fill_with_small_integers(std::vector<T>& x) {
  constexpr int choices[] = {1, 2, -1, -2};
  std::mt19937_64 random{1};
  std::uint64_t bits = 0;
  std::int64_t total = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    bits = i % 32 == 0 ? random() : bits / 4;  // Each element uses up two bits.
    x[i] = static_cast<T>(choices[bits % 4]);
    total += choices[bits % 4];
  }
  return static_cast<T>(total);
}

template <class T>
void climb(tv::context& ctx, std::size_t n) {
  sample::require_room(ctx, n, {.host = sizeof(T), .device = sizeof(T)});
  std::vector<T> values(n);
  const T expected = fill_with_small_integers(values);
  const tv::vector<T> x{ctx, values};
  tv::vector<T> total{ctx, 1};

  std::vector<sample::ladder::step> steps = sample::ladder::steps(ctx, x.data(), n, total.data());
  steps.push_back({sample::join("twinvec::sum, ", tv::to_string(ctx.backend()), ", ",
                                tv::to_string(ctx.accuracy())),
                   [&] { tv::sum(ctx, x, total); }});

  sample::print("n: ", n);
  sample::print("type: ", sample::type_name<T>);
  std::printf("\n%-4s  %-28s  %12s  %8s  %8s\n", "step", "change", "time in us", "GB/s", "gain");
  double previous = 0;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const auto check = [&] {
      sample::check(sample::join("sum of step ", k + 1), total.to_host()[0], {expected, expected});
      tv::fill(ctx, std::numeric_limits<T>::quiet_NaN(), total);
    };
    steps[k].run();
    check();
    const double time = sample::ladder::gpu_seconds(ctx.stream(), steps[k].run);
    check();

    std::printf("%-4zu  %-28s  %12.1f  %8.1f", k + 1, steps[k].name.c_str(), 1e6 * time,
                1e-9 * static_cast<double>(n * sizeof(T)) / time);
    if (k > 0) std::printf("  %7.2fx", previous / time);
    std::putchar('\n');
    previous = time;
  }
  sample::print("\ncheck: passed");
}

template <class T>
void run(const sample::settings& settings) {
  if constexpr (sample::has_cuda) {
    if (settings.impl == tv::impl::cpu) {
      sample::fail("these steps are CUDA kernels, so they need a GPU and --impl=raw or thrust");
    }
    if (settings.n == 0) sample::fail("--n must be 1 or more");
    tv::context ctx = sample::make_context(settings);
    climb<T>(ctx, settings.n);
  } else {
    sample::fail("these steps are CUDA kernels, so they need a GPU and a build with nvcc");
  }
}

}  // namespace

int main(int argc, char** argv) {
  sample::command_line flags{
      "Times a sum kernel at each step from atomicAdd to tuned, then twinvec's. Needs a GPU."};
  flags.add_size_and_type(std::size_t{1} << 26);
  return flags.run(argc, argv, run<float>, run<double>);
}
