// One ill-conditioned vector, summed in several orders, on every back end and in several launch
// shapes. A plain loop and `fast` give many answers; `exact` gives one, the nearest to the truth.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <random>
#include <set>
#include <string>
#include <twinvec/twinvec.hpp>
#include <vector>

#include "support/sample.hpp"

namespace {

std::size_t shuffles = 3;
std::size_t seed = 1;

/// Huge values and their negatives hide small ones. Those are whole multiples of 2^-24, so an
/// integer adds them up, and the true sum is known without twinvec. Returns the T nearest to it.
template <class T>
T fill_ill_conditioned(std::vector<T>& x, std::mt19937_64& random) {
  constexpr int digits = std::numeric_limits<T>::digits;
  constexpr int small_bits = 24;  // As many as a float holds.
  const std::size_t pairs = x.size() / 3;
  for (std::size_t i = 0; i < pairs; ++i) {
    const auto mantissa = static_cast<T>(random() >> (64 - digits));
    x[2 * i] = std::ldexp(mantissa, -static_cast<int>(random() % digits));
    x[2 * i + 1] = -x[2 * i];
  }
  std::uint64_t total = 0;
  for (std::size_t i = 2 * pairs; i < x.size(); ++i) {
    const std::uint64_t small = random() >> (64 - small_bits);
    x[i] = std::ldexp(static_cast<T>(small), -small_bits);
    total += small;
  }
  return std::ldexp(static_cast<T>(total), -small_bits);
}

/// A context for each back end that can run here, or for the one that --impl names.
std::vector<tv::context> make_contexts(sample::settings settings) {
  std::vector<tv::context> contexts;
  if (settings.impl_given) {
    contexts.push_back(sample::make_context(settings));
    return contexts;
  }
  for (const tv::impl backend : {tv::impl::raw, tv::impl::thrust, tv::impl::cpu}) {
    settings.impl = backend;
    if (tv::available(backend)) {
      contexts.push_back(sample::make_context(settings));
    } else {
      sample::print("skipped: ", tv::to_string(backend), ", which cannot run here");
    }
  }
  return contexts;
}

template <class T>
void print_row(std::size_t order, const std::string& by, const char* method, T sum, T nearest) {
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const int hex_digits = 2 * sizeof(T);
  const T ulp = std::nextafter(nearest, std::numeric_limits<T>::max()) - nearest;
  std::printf("%-5zu  %-20s  %-6s  0x%0*llx%*s  %-23s  %.6Lg\n", order, by.c_str(), method,
              hex_digits, static_cast<unsigned long long>(std::bit_cast<bits>(sum)),
              16 - hex_digits, "", sample::to_text(sum).c_str(),
              std::abs(static_cast<long double>(sum) - nearest) / ulp);
}

template <class T>
void run(const sample::settings& settings) {
  std::vector<tv::context> contexts = make_contexts(settings);
  for (const tv::context& ctx : contexts) {
    sample::require_room(ctx, settings.n, {.host = sizeof(T), .device = sizeof(T)});
  }
  std::vector<tv::accuracy> modes{tv::accuracy::fast, tv::accuracy::exact};
  if (settings.accuracy_given) modes = {settings.options.accuracy};

  std::mt19937_64 random{seed};
  std::vector<T> values(settings.n);
  const T nearest = fill_ill_conditioned(values, random);
  sample::serial_sum serial;
  for (const T value : values) serial.add(value);
  sample::print("n: ", values.size());
  sample::print("true sum, rounded to ", sample::type_name<T>, ": ", nearest);

  std::printf("\n%-5s  %-20s  %-6s  %-18s  %-23s  %s\n", "order", "summed by", "method", "bits",
              "value", "error in ulps");
  std::set<T> plain_results;
  std::set<T> fast_results;
  std::set<T> exact_results;
  for (std::size_t order = 1; order <= shuffles; ++order) {
    std::shuffle(values.begin(), values.end(), random);
    T plain = 0;
    for (const T value : values) plain += value;
    print_row(order, "a serial loop", "plain", plain, nearest);
    plain_results.insert(plain);

    for (tv::context& ctx : contexts) {
      const tv::vector<T> x{ctx, values};
      for (const int threads : {0, 32, 250, 1024}) {  // 0 is the tuned shape.
        if (threads != 0 && ctx.backend() != tv::impl::raw) continue;
        ctx.set_threads_per_block(threads);
        const std::string by = sample::join(tv::to_string(ctx.backend()),
                                            threads ? sample::join(", blocks of ", threads) : "");
        for (const tv::accuracy mode : modes) {
          ctx.set_accuracy(mode);
          const T sum = tv::sum(ctx, x);
          print_row(order, by, tv::to_string(mode), sum, nearest);
          const bool exact = mode == tv::accuracy::exact;
          sample::check(
              "sum", sum,
              exact ? sample::allowed_results{nearest, nearest} : serial.allowed<T>(mode));
          (exact ? exact_results : fast_results).insert(sum);
        }
      }
    }
  }

  sample::print("\ndifferent results, plain: ", plain_results.size());
  if (!fast_results.empty()) sample::print("different results, fast: ", fast_results.size());
  if (!exact_results.empty()) sample::print("different results, exact: ", exact_results.size());
  sample::print("check: passed");
}

}  // namespace

int main(int argc, char** argv) {
  sample::command_line flags{
      "Sums one ill-conditioned vector in several orders, on every back end and with both "
      "accuracies. --impl and --accuracy narrow that to one."};
  flags.add_size_and_type(1000000);
  flags.add_count("--shuffles", shuffles, 1, 1000, "Orders to try");
  flags.add_count("--seed", seed, 0, 1000000000, "Seed of the vector and the shuffles");
  return flags.run(argc, argv, run<float>, run<double>);
}
