// Sums whose terms are chosen by indices or offsets: bins, sparse rows and segments.

#include <algorithm>
#include <cstdint>

#include <twinvec/matvec.hpp>
#include <twinvec/scatter.hpp>

#include "case_rig.hpp"
#include "laplacian.hpp"
#include "plain_loops.hpp"
#include "trials.hpp"

namespace benchmark::cpu {
namespace {

template <class T>
expected<T> expect_bins(tv::context& ctx, const std::int32_t* index, tv::view<const T> x,
                        std::size_t bins) {
  std::vector<char> is_sampled(bins);
  for (const std::size_t bin : sampled_places(bins)) is_sampled[bin] = 1;
  std::vector<std::vector<T>> addends(bins);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (is_sampled[index[i]] != 0) addends[index[i]].push_back(x.data()[i]);
  }
  return expect<T>(bins, x.size() / bins + 1,
                   [&](std::size_t bin) { return accumulated<T>(ctx, addends[bin]); });
}

template <class T>
void time_scatter(case_rig& bench, std::size_t bins) {
  if (bins > bench.data().length<T>()) return;
  const std::string name = "scatter_add into " + std::to_string(bins) + " bins";
  bench.attempt<T>(name, family::cpu_scatters, [&] {
    const tv::view<const T> x = bench.data().x<T>();
    const auto index = bench.data().generated<std::int32_t>(
        name, x.size(), [bins](std::size_t i) { return random_bits(5, i) % bins; });
    const expected<T> wanted = expect_bins(bench.reference(), index.data(), x, bins);
    const auto ours = [=](tv::context& ctx, tv::view<T> out) {
      std::fill_n(out.data(), bins, T{});
      tv::scatter_add(ctx, index, x, out);
    };
    const auto theirs = [=](tv::view<T> out) {
      std::fill_n(out.data(), bins, T{});
      plain_loops<T>::scatter_add(index.data(), x, out.data());
    };
    bench.run(x.size(), x.size() * (sizeof(T) + sizeof(std::int32_t)), bench.twinvec(wanted, ours),
              bench.serial("plain loop", wanted, theirs));
  });
}

template <class T>
void time_stencil(case_rig& bench) {
  bench.attempt<T>("CSR 7-point Laplacian", family::cpu_stencils, [&] {
    const laplacian<T> a{bench.data()};
    const std::size_t rows = a.rows();
    const tv::view<const T> x{bench.data().x<T>().data(), rows};
    const expected<T> wanted = expect<T>(rows, 7, [&](std::size_t row) {
      const std::int32_t first = a.offsets.data()[row];
      std::vector<T> from_x(a.offsets.data()[row + 1] - first);
      for (std::size_t k = 0; k < from_x.size(); ++k) {
        from_x[k] = x.data()[a.indices.data()[first + k]];
      }
      return accumulated<T>(bench.reference(), tv::view{a.values.data() + first, from_x.size()},
                            from_x);
    });
    const auto ours = [=](tv::context& ctx, tv::view<T> out) {
      tv::matvec(ctx, tv::csr_view{rows, rows, a.offsets, a.indices, a.values}, x, out);
    };
    const auto theirs = [=](tv::view<T> out) {
      plain_loops<T>::csr_matvec(a.offsets.data(), a.indices.data(), a.values.data(), x.data(),
                                 out);
    };
    const std::size_t entries = a.values.size();
    bench.run(entries, (entries + 2 * rows) * sizeof(T) + (entries + rows) * sizeof(std::int32_t),
              bench.twinvec(wanted, ours), bench.serial("plain loop", wanted, theirs));
  });
}

template <class T>
void time_segments(case_rig& bench, spread lengths) {
  bench.attempt<T>(std::string{"sum of "} + name_of(lengths) + " segments", family::unscored, [&] {
    const tv::view<const T> x = bench.data().x<T>();
    const std::vector<std::int64_t>& offsets = bench.data().offsets(lengths, x.size());
    const std::size_t count = offsets.size() - 1;
    const auto length_of = [&](std::size_t k) { return offsets[k + 1] - offsets[k]; };
    std::size_t longest = 0;
    for (std::size_t k = 1; k < count; ++k) {
      if (length_of(k) > length_of(longest)) longest = k;
    }
    std::vector<std::size_t> places = sampled_places(count);
    places.push_back(longest);  // The likeliest to be split among threads.
    const expected<T> wanted = expect_at<T>(count, places, 0, [&](std::size_t k) {
      return accumulated<T>(bench.reference(), tv::view{x.data() + offsets[k], length_of(k)});
    });
    const auto ours = [x, &offsets](tv::context& ctx, tv::view<T> out) {
      tv::sum(ctx, tv::segments(x, offsets), out);
    };
    bench.run(x.size(), (x.size() + count) * sizeof(T) + offsets.size() * sizeof(std::int64_t),
              bench.twinvec(wanted, ours), bench.flat_sum<T>(x.size()));
  });
}

}  // namespace

void time_indexed(case_rig& bench) {
  bench.runner().for_types<float, double>([&]<class T>() {
    time_scatter<T>(bench, 4096);
    time_stencil<T>(bench);
    time_segments<T>(bench, spread::power_law);
    time_segments<T>(bench, spread::one_huge);
  });
}

}  // namespace benchmark::cpu
