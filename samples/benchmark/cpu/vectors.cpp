// Reductions of one vector or two: dot products, extrema and wide data.

#include <cmath>

#include <twinvec/extrema.hpp>

#include "case_rig.hpp"
#include "trials.hpp"

namespace benchmark::cpu {
namespace {

template <class T>
void run_dot(case_rig& bench, tv::view<const T> x, tv::view<const T> y) {
  const std::size_t n = x.size();
  const expected<T> wanted = expect_one(accumulated<T>(bench.reference(), x, y), n);
  const auto ours = [=](tv::context& ctx, tv::view<T> out) { tv::dot(ctx, x, y, out); };
  const auto theirs = [=](auto dot, tv::view<T> out) {
    *out.data() = dot(static_cast<int>(n), x.data(), 1, y.data(), 1);
  };
  bench.run(n, 2 * n * sizeof(T), bench.twinvec(wanted, ours),
            bench.blas<T, T(int, const T*, int, const T*, int)>("", "dot", wanted, theirs));
}

template <class T>
void time_dots(case_rig& bench) {
  constexpr std::size_t few = 4096;
  inputs& data = bench.data();
  bench.attempt<T>("dot", sizeof(T) == 4 ? family::cpu_float_dots : family::cpu_double_dots,
                   [&] { run_dot(bench, data.x<T>(), data.y<T>()); });
  if (few <= data.length<T>()) {
    bench.attempt<T>("dot of " + std::to_string(few), family::cpu_short_dots, [&] {
      run_dot<T>(bench, {data.x<T>().data(), few}, {data.y<T>().data(), few});
    });
  }
  bench.attempt<T>("dot with a NaN", family::cpu_dots_with_nan,
                   [&] { run_dot(bench, data.with_a_nan<T>(), data.y<T>()); });
  bench.attempt<T>("dot of orthogonal", family::cpu_orthogonal_dots,
                   [&] { run_dot(bench, data.x<T>(), data.orthogonal<T>()); });
}

/// The places of the first least, greatest and largest element.
struct extremes {
  std::size_t least = 0;
  std::size_t greatest = 0;
  std::size_t largest = 0;
};

template <class T>
extremes extremes_of(tv::view<const T> vector) {
  const T* const x = vector.data();
  extremes at;
  for (std::size_t i = 1; i < vector.size(); ++i) {
    if (x[i] < x[at.least]) at.least = i;
    if (x[i] > x[at.greatest]) at.greatest = i;
    if (std::abs(x[i]) > std::abs(x[at.largest])) at.largest = i;
  }
  return at;
}

template <class T>
void time_extrema(case_rig& bench) {
  using vector = tv::view<const T>;
  std::optional<extremes> known;
  const auto time = [&](const char* name, auto find, auto answer_from) {
    bench.attempt<T>(name, family::cpu_extrema, [&] {
      const vector x = bench.data().x<T>();
      if (!known) known = extremes_of(x);
      const auto ours = [=](tv::context& ctx, auto out) { *out.data() = find(ctx, x); };
      const auto theirs = [=](auto iamax, tv::view<std::size_t> out) {
        *out.data() = iamax(static_cast<int>(x.size()), x.data(), 1);
      };
      bench.run(x.size(), x.size() * sizeof(T),
                bench.twinvec(expect_one(answer_from(x, *known)), ours),
                bench.blas<T, std::size_t(int, const T*, int)>("i", "amax",
                                                               expect_one(known->largest), theirs));
    });
  };
  time(
      "iamax", [](tv::context& ctx, vector x) { return tv::iamax(ctx, x); },
      [](vector, const extremes& at) { return at.largest; });
  time(
      "min", [](tv::context& ctx, vector x) { return tv::min(ctx, x); },
      [](vector x, const extremes& at) { return x.data()[at.least]; });
  time(
      "max", [](tv::context& ctx, vector x) { return tv::max(ctx, x); },
      [](vector x, const extremes& at) { return x.data()[at.greatest]; });
  time(
      "argmax", [](tv::context& ctx, vector x) { return tv::argmax(ctx, x); },
      [](vector, const extremes& at) { return at.greatest; });
}

template <class T>
void time_wide_sum(case_rig& bench) {
  const family kin = sizeof(T) == 4 ? family::unscored : family::cpu_wide_doubles;
  bench.attempt<T>("sum of wide and cancelling", kin, [&] {
    const tv::view<const T> x = bench.data().wide<T>();
    const auto ours = [=](tv::context& ctx, tv::view<T> out) { tv::sum(ctx, x, out); };
    bench.run(x.size(), x.size() * sizeof(T),
              bench.twinvec(expect_one(accumulated<T>(bench.reference(), x)), ours),
              bench.flat_sum<T>(x.size()));
  });
}

}  // namespace

void time_vectors(case_rig& bench) {
  bench.runner().for_types<float, double>([&]<class T>() {
    time_dots<T>(bench);
    time_extrema<T>(bench);
    time_wide_sum<T>(bench);
  });
}

}  // namespace benchmark::cpu
