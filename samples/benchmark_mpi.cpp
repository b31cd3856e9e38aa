// Times tv::mpi::dot against the usual way, whose bits depend on the split: a local dot, and an
// MPI_Allreduce of one double.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <random>
#include <twinvec/mpi.hpp>
#include <twinvec/vector.hpp>
#include <vector>

#include "mpi/world.hpp"
#include "support/sample.hpp"

namespace {

namespace world = sample::world;

std::size_t sizes = 3;
std::size_t trials = 101;

/// Calls in one timing, so that the skew with which ranks leave a barrier counts for little.
constexpr int calls_per_trial = 4;

/// Random multiples of 2^-15 in [-1, 1), whose dot product an integer holds exactly.
template <class T>
struct operands {
  static constexpr double unit = 0x1p-15;
  tv::vector<T> x;
  tv::vector<T> y;
  std::int64_t dot_in_units = 0;

  operands(tv::context& ctx, std::size_t n) {
    std::mt19937 random(static_cast<unsigned>(world::rank()));
    std::vector<T> host_x(n);
    std::vector<T> host_y(n);
    for (std::size_t i = 0; i < n; ++i) {
      const auto bits = random();
      const std::int64_t a = static_cast<std::int16_t>(bits);
      const std::int64_t b = static_cast<std::int16_t>(bits >> 16);
      host_x[i] = static_cast<T>(static_cast<double>(a) * unit);
      host_y[i] = static_cast<T>(static_cast<double>(b) * unit);
      dot_in_units += a * b;
    }
    x = tv::vector<T>{ctx, host_x};
    y = tv::vector<T>{ctx, host_y};
  }

  static double rounded(std::int64_t units) { return static_cast<T>(units) * unit * unit; }
};

/// The slowest rank's seconds for one call. Every result must be within `slack` of `expected`.
template <class Call>
double time_and_check(const char* name, double expected, double slack, Call call) {
  double results[calls_per_trial];
  MPI_Barrier(MPI_COMM_WORLD);
  const double time = sample::seconds([&] { std::ranges::generate(results, call); });
  for (const double result : results) {
    if (std::abs(result - expected) <= slack) continue;
    sample::fail("check failed: ", name, " gives ", result, " but a serial loop gives ", expected);
  }
  return world::combine(time, MPI_DOUBLE, MPI_MAX) / calls_per_trial;
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

template <class T>
void compare(tv::context& ctx, std::size_t n) {
  sample::require_room(ctx, n, {.host = 2 * sizeof(T), .device = 2 * sizeof(T)});
  const operands<T> data{ctx, n};
  const double rounded_once = data.rounded(world::combine(data.dot_in_units, MPI_INT64_T));
  const double rounded_by_rank = world::combine(data.rounded(data.dot_in_units), MPI_DOUBLE);
  // A fast sum may be off by n (epsilon / 2) sum |terms|, and no term is above 1.
  const double terms = static_cast<double>(n) * world::size();
  const double slack = ctx.accuracy() == tv::accuracy::exact
                           ? 0
                           : terms * terms * std::numeric_limits<T>::epsilon() / 2;

  std::vector<double> ours;
  std::vector<double> usual;
  const auto time_ours = [&] {
    ours.push_back(time_and_check("mpi::dot", rounded_once, slack, [&] {
      return double{tv::mpi::dot(ctx, MPI_COMM_WORLD, data.x, data.y)};
    }));
  };
  const auto time_usual = [&] {
    usual.push_back(time_and_check("dot + MPI_Allreduce", rounded_by_rank, slack, [&] {
      return world::combine(double{tv::dot(ctx, data.x, data.y)}, MPI_DOUBLE);
    }));
  };
  time_ours();  // To warm up.
  time_usual();
  ours.clear();
  usual.clear();
  for (std::size_t trial = 0; trial < trials; ++trial) {
    // They take turns to go first, so that neither always finds the caches as the other left them.
    if (trial % 2 == 0) time_ours();
    time_usual();
    if (trial % 2 != 0) time_ours();
  }
  std::printf("%15zu %14.1f %25.1f %7.3f\n", n, 1e6 * median(ours), 1e6 * median(usual),
              median(ours) / median(usual));
  std::fflush(stdout);
}

template <class T>
void run(const sample::settings& settings) {
  tv::context ctx = sample::make_context(settings);
  sample::print("ranks: ", world::size());
  sample::print("type: ", sample::type_name<T>);
  sample::print("elements a rank  mpi::dot (us)  dot + MPI_Allreduce (us)   ratio");
  for (std::size_t k = 0; k < sizes; ++k) compare<T>(ctx, settings.n << (2 * k));
  sample::print("second passes: ", ctx.second_passes());
  sample::print("check: passed");
}

}  // namespace

int main(int argc, char** argv) {
  sample::command_line flags{"Times tv::mpi::dot against a local dot and an MPI_Allreduce."};
  flags.add_size_and_type(std::size_t{1} << 22, sample::real::f64, "Elements a rank, at first");
  flags.add_count("--sizes", sizes, 1, 16, "How many sizes, each four times the last");
  flags.add_count("--trials", trials, 1, 1000000, "Timings that a median is taken of");
  return world::run(flags, argc, argv, run<float>, run<double>);
}
