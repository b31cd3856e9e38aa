// Prefix sums of a vector, and down the columns of a matrix.

#include <twinvec/batch.hpp>
#include <twinvec/scan.hpp>

#include "case_rig.hpp"
#include "plain_loops.hpp"
#include "trials.hpp"

namespace benchmark::cpu {
namespace {

template <class T>
void time_vector_scan(case_rig& bench) {
  bench.attempt<T>("scan", family::cpu_scans, [&] {
    const tv::view<const T> x = bench.data().x<T>();
    const std::size_t n = x.size();
    tv::exact_sum total;
    std::size_t added = 0;
    const expected<T> wanted = expect<T>(n, n, [&](std::size_t last) {
      tv::accumulate(bench.reference(), total, tv::view{x.data() + added, last + 1 - added});
      added = last + 1;
      return total.round<T>();
    });
    const auto ours = [=](tv::context& ctx, tv::view<T> out) { tv::inclusive_scan(ctx, x, out); };
    const auto theirs = [=](tv::view<T> out) { plain_loops<T>::scan(x.data(), out); };
    bench.run(n, 2 * n * sizeof(T), bench.twinvec(wanted, ours),
              bench.serial("std::inclusive_scan", wanted, theirs));
  });
}

template <class T>
void time_column_scan(case_rig& bench, std::size_t width) {
  const std::size_t height = bench.data().length<T>() / width;
  if (height == 0) return;
  bench.attempt<T>("scan of " + std::to_string(width) + " columns", family::unscored, [&] {
    const T* const x = bench.data().x<T>().data();
    const std::size_t n = height * width;
    const expected<T> wanted = expect<T>(n, height, [&](std::size_t i) {
      return accumulated<T>(bench.reference(), tv::view{x + i % width, i / width + 1, width});
    });
    const auto ours = [=](tv::context& ctx, tv::view<T> out) {
      tv::inclusive_scan(ctx, tv::columns(tv::matrix_view{x, height, width}),
                         tv::columns(tv::matrix_view{out.data(), height, width}));
    };
    const auto theirs = [=](tv::view<T> out) { plain_loops<T>::scan_columns(x, width, out); };
    bench.run(n, 2 * n * sizeof(T), bench.twinvec(wanted, ours),
              bench.serial("plain loop", wanted, theirs));
  });
}

}  // namespace

void time_scans(case_rig& bench) {
  bench.runner().for_types<float, double>([&]<class T>() {
    time_vector_scan<T>(bench);
    time_column_scan<T>(bench, 768);
  });
}

}  // namespace benchmark::cpu
