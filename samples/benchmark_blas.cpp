// Times libtwinvec_blas.so beside the reference BLAS, both loaded at run time and called through
// their Fortran symbols, on short vectors, where the cost of a call shows.

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr int trials = 201;  ///< So that each percentile is one of them.
constexpr int rounds = 10;   ///< Through the pool, in one trial.
/// Calls take turns on the vectors in a pool, so that data which needs a second pass has its share.
constexpr int pool_elements = 10'000;

// The lengths timed. A target is the highest ratio of twinvec's median time to the reference's.
constexpr int short_length = 10;
constexpr int short_target = 10;
constexpr int long_length = 1000;
constexpr int long_target = 1;

/// The lengths at which a routine has a target.
enum class targets { short_only, both };

void* open_library(const char* path) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error{dlerror()};
  return library;
}

double thread_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e9 * static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec);
}

/// The middle of a figure's trials. Its range leaves out the few that an interrupt may hit.
struct summary {
  double low;  ///< The 5th percentile.
  double median;
  double high;  ///< The 95th.
};

summary summary_of(std::vector<double> values) {
  std::ranges::sort(values);
  const auto percentile = [&](std::size_t percent) {
    return values[(values.size() - 1) * percent / 100];
  };
  return {percentile(5), percentile(50), percentile(95)};
}

void print_cell(const summary& figure, int decimals) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*f (%.*f-%.*f)", decimals, figure.median, decimals,
                figure.low, decimals, figure.high);
  std::printf("  %24s", text.data());
}

/// One library's side of a comparison, with vectors of its own.
struct side {
  void* routine;
  std::vector<double> x, y, results;
  std::vector<double> times;  ///< Nanoseconds a call, in each trial.

  side(void* library, const char* name, int n) : routine{dlsym(library, name)} {
    if (routine == nullptr) throw std::runtime_error{dlerror()};
    results.resize(pool_elements / n);
    std::mt19937_64 random{1};
    std::uniform_real_distribution<double> uniform{-1, 1};
    for (int i = 0; i < pool_elements; ++i) {
      x.push_back(uniform(random));
      y.push_back(uniform(random));
    }
  }

  template <class Call>
  void time(int n, Call call) {
    const int vectors = pool_elements / n;
    const double start = thread_nanoseconds();
    for (int round = 0; round < rounds; ++round) {
      for (std::ptrdiff_t k = 0; k < vectors; ++k) {
        results[k] = call(routine, &n, &x[k * n], &y[k * n]);
      }
    }
    times.push_back((thread_nanoseconds() - start) / (rounds * vectors));
  }
};

/// Calls a routine that returns R. One that returns nothing gives 0.
template <class R, class... Arguments>
double fortran(void* routine, Arguments*... arguments) {
  const auto function = reinterpret_cast<R (*)(Arguments*...)>(routine);
  if constexpr (std::is_void_v<R>) {
    function(arguments...);
    return 0;
  } else {
    return function(arguments...);
  }
}

bool agree(double a, double b) { return std::abs(a - b) <= 1e-8 * (1 + std::abs(b)); }

/// Times and checks one routine, and prints a line for each length.
template <class Call>
void compare(void* twinvec, void* reference, const char* name, targets wanted, Call call) {
  for (const int n : {short_length, long_length}) {
    side ours{twinvec, name, n};
    side theirs{reference, name, n};
    for (int trial = 0; trial < trials; ++trial) {
      ours.time(n, call);
      theirs.time(n, call);
    }
    if (!std::ranges::equal(ours.results, theirs.results, agree) ||
        !std::ranges::equal(ours.x, theirs.x, agree) ||
        !std::ranges::equal(ours.y, theirs.y, agree)) {
      throw std::runtime_error{std::string{"check failed: the libraries disagree on "} + name};
    }
    const summary our_time = summary_of(ours.times);
    const summary their_time = summary_of(theirs.times);
    std::vector<double> paired(trials);
    std::ranges::transform(ours.times, theirs.times, paired.begin(), std::divides{});
    summary ratio = summary_of(paired);
    ratio.median = our_time.median / their_time.median;
    std::printf("%-8s %8d", name, n);
    print_cell(our_time, 1);
    print_cell(their_time, 1);
    print_cell(ratio, 2);
    if (n == short_length || wanted == targets::both) {
      const int target = n == short_length ? short_target : long_target;
      std::printf("  at most %d: %s", target, ratio.median <= target ? "met" : "MISSED");
    }
    std::printf("\n");
  }
}

void compare_all(void* twinvec, void* reference) {
  static constexpr int one = 1;
  // These keep the elements near 1, however often they are applied.
  static constexpr double minus_one = -1, small = 0x1p-20, c = 0.6, s = 0.8;
  const auto run = [&](const char* name, targets wanted, auto call) {
    compare(twinvec, reference, name, wanted, call);
  };
  using vector = double*;
  std::printf(
      "Medians of %d trials (5th-95th percentile). A ratio is that of the medians, and its "
      "range\nthat of the ratios within a trial.\n",
      trials);
  std::printf("routine  elements  %24s  %24s  %24s  target\n", "twinvec (ns)", "reference (ns)",
              "ratio");
  run("ddot_", targets::both,
      [](void* f, int* n, vector x, vector y) { return fortran<double>(f, n, x, &one, y, &one); });
  run("dnrm2_", targets::both,
      [](void* f, int* n, vector x, vector) { return fortran<double>(f, n, x, &one); });
  run("dasum_", targets::short_only,
      [](void* f, int* n, vector x, vector) { return fortran<double>(f, n, x, &one); });
  run("idamax_", targets::short_only,
      [](void* f, int* n, vector x, vector) { return fortran<int>(f, n, x, &one); });
  run("dscal_", targets::short_only,
      [](void* f, int* n, vector x, vector) { return fortran<void>(f, n, &minus_one, x, &one); });
  run("daxpy_", targets::short_only, [](void* f, int* n, vector x, vector y) {
    return fortran<void>(f, n, &small, x, &one, y, &one);
  });
  run("dcopy_", targets::short_only,
      [](void* f, int* n, vector x, vector y) { return fortran<void>(f, n, x, &one, y, &one); });
  run("dswap_", targets::short_only,
      [](void* f, int* n, vector x, vector y) { return fortran<void>(f, n, x, &one, y, &one); });
  run("drot_", targets::short_only, [](void* f, int* n, vector x, vector y) {
    return fortran<void>(f, n, x, &one, y, &one, &c, &s);
  });
  std::printf("check: passed\n");
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view given = argc > 1 ? argv[1] : "";
  if (argc > 2 || given.starts_with('-')) {
    const bool asked = given == "--help" || given == "-h";
    std::fputs(
        "Times twinvec's BLAS beside another.\nusage: benchmark_blas [LIBRARY]    "
        "(default: " TWINVEC_REFERENCE_BLAS ")\n",
        asked ? stdout : stderr);
    return asked ? 0 : 2;
  }
  try {
    compare_all(open_library("libtwinvec_blas.so"),
                open_library(argc > 1 ? argv[1] : TWINVEC_REFERENCE_BLAS));
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "benchmark_blas: %s\n", failure.what());
    return 1;
  }
}
