// sum and axpy of the 16-bit types, beside the same calls on as many bytes of floats.

#include <algorithm>

#include "case_rig.hpp"
#include "trials.hpp"

namespace benchmark::cpu {
namespace {

/// So short that a x + y is exact in a double, unless one of the two is too small to matter.
constexpr float axpy_factor = -1.25F;

/// y = a x + y on the first n normal numbers, in the place of the results.
template <class T>
struct axpy_case {
  const T* x;
  const T* y;
  std::size_t n;

  axpy_case(inputs& data, std::size_t count)
      : x{data.x<T>().data()}, y{data.y<T>().data()}, n{count} {}

  void operator()(tv::context& ctx, tv::view<T> out) const {
    tv::axpy(ctx, axpy_factor, tv::view{x, n}, out);
  }

  [[nodiscard]] expected<T> wanted() const {
    return expect<T>(n, 0, [&](std::size_t i) {
      return static_cast<T>(double{axpy_factor} * x[i] + static_cast<double>(y[i]));
    });
  }

  /// Starts `results` from y, and again for the check, since the timed calls pile up there.
  void start_from_y(contender& entry, T* results) const {
    const auto restore = [*this, results] { std::copy_n(y, n, results); };
    restore();
    entry.check = [restore, call = entry.call, check = entry.check] {
      restore();
      call();
      return check();
    };
  }
};

template <class T>
void time_sum_and_axpy(case_rig& bench) {
  const std::size_t n = bench.data().length<T>();
  const std::size_t floats = n * sizeof(T) / sizeof(float);
  bench.attempt<T>("sum", family::unscored, [&] {
    const tv::view<const T> x = bench.data().x<T>();
    const auto ours = [=](tv::context& ctx, tv::view<float> out) { tv::sum(ctx, x, out); };
    bench.run(n, n * sizeof(T),
              bench.twinvec(expect_one(accumulated<float>(bench.reference(), x)), ours),
              bench.flat_sum<float>(floats));
  });
  bench.attempt<T>("axpy", family::unscored, [&] {
    const axpy_case<T> narrow{bench.data(), n};
    contender ours = bench.twinvec(narrow.wanted(), narrow);
    narrow.start_from_y(ours, bench.our_results<T>());
    const axpy_case<float> usual{bench.data(), floats};
    yardstick theirs = bench.other_twinvec("normal tv::axpy, f32", usual.wanted(), usual);
    usual.start_from_y(theirs.entry, bench.their_results<float>());
    bench.run(n, 3 * n * sizeof(T), std::move(ours), std::move(theirs));
  });
}

}  // namespace

void time_short_floats(case_rig& bench) {
  bench.runner().for_types<tv::half, tv::bfloat16>([&]<class T>() { time_sum_and_axpy<T>(bench); });
}

}  // namespace benchmark::cpu
