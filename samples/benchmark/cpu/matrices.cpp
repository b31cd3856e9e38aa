// Products, sums and variances of the rows and the columns of a row-major matrix.

#include <twinvec/matvec.hpp>
#include <twinvec/rows.hpp>

#include "../../support/serial_check.hpp"
#include "case_rig.hpp"
#include "trials.hpp"

namespace benchmark::cpu {
namespace {

enum class along { rows, columns };

/// The rows or the columns of as large a matrix as `elements` holds.
template <class T>
struct matrix_lines {
  tv::view<const T> elements;
  along way;
  std::size_t width;

  [[nodiscard]] std::size_t height() const { return elements.size() / width; }
  [[nodiscard]] std::size_t size() const { return height() * width; }
  [[nodiscard]] std::size_t count() const { return way == along::rows ? height() : width; }
  [[nodiscard]] std::size_t length() const { return way == along::rows ? width : height(); }

  /// The matrix whose rows are these lines.
  [[nodiscard]] tv::matrix_view<const T> as_rows() const {
    const tv::matrix_view<const T> a{elements.data(), height(), width};
    return way == along::rows ? a : tv::transposed(a);
  }

  tv::view<const T> operator[](std::size_t k) const {
    if (way == along::rows) return {elements.data() + k * width, width};
    return {elements.data() + k, height(), width};
  }
};

std::string lines_text(along way, std::size_t width) {
  const std::string number = std::to_string(width);
  return way == along::rows ? "rows of " + number : number + " columns";
}

/// Times `ours`, which gives the product of each line with x, beside gemv. It reads `x_elements`.
template <class T, class Call>
void run_beside_gemv(case_rig& bench, const matrix_lines<T>& a, tv::view<const T> x,
                     std::size_t x_elements, Call ours) {
  const expected<T> wanted = expect<T>(a.count(), a.length(), [&](std::size_t k) {
    return accumulated<T>(bench.reference(), a[k], x);
  });
  const auto theirs = [=](auto gemv, tv::view<T> out) {
    constexpr int row_major = 101, as_it_is = 111, transposed = 112;  // From cblas.h.
    const auto width = static_cast<int>(a.width);
    gemv(row_major, a.way == along::rows ? as_it_is : transposed, static_cast<int>(a.height()),
         width, 1, a.elements.data(), width, x.data(), 1, 0, out.data(), 1);
  };
  using signature = void(int, int, int, int, T, const T*, int, const T*, int, T, T*, int);
  bench.run(a.size(), (a.size() + x_elements + a.count()) * sizeof(T), bench.twinvec(wanted, ours),
            bench.blas<T, signature>("", "gemv", wanted, theirs));
}

template <class T>
void time_matvec(case_rig& bench, along way, std::size_t width, family kin) {
  if (width > bench.data().length<T>()) return;
  bench.attempt<T>("matvec " + lines_text(way, width), kin, [&] {
    const matrix_lines<T> a{bench.data().x<T>(), way, width};
    const tv::view<const T> x{bench.data().y<T>().data(), a.length()};
    run_beside_gemv(bench, a, x, x.size(), [=](tv::context& ctx, tv::view<T> out) {
      tv::matvec(ctx, a.as_rows(), x, out);
    });
  });
}

template <class T>
void time_sums(case_rig& bench, along way, std::size_t width, family kin, bool with_nan = false) {
  inputs& data = bench.data();
  if (width > data.length<T>()) return;
  bench.attempt<T>("sum of " + lines_text(way, width) + (with_nan ? " with NaN" : ""), kin, [&] {
    const matrix_lines<T> a{with_nan ? data.with_scattered_nans<T>(width) : data.x<T>(), way,
                            width};
    run_beside_gemv(bench, a, data.ones<T>(a.length()), 0, [=](tv::context& ctx, tv::view<T> out) {
      tv::sum(ctx, tv::rows(a.as_rows()), out);
    });
  });
}

/// The variance with ddof = 1; none where the serial loop's own error leaves its last bit open.
template <class T>
std::optional<T> serial_variance(tv::view<const T> x) {
  sample::serial_sum total;
  for (std::size_t i = 0; i < x.size(); ++i) total.add(x.data()[i]);
  sample::serial_stddev deviation{total.value() / static_cast<sample::wide>(x.size())};
  for (std::size_t i = 0; i < x.size(); ++i) deviation.add(x.data()[i]);
  const sample::allowed_results root = deviation.allowed();
  const auto low = static_cast<T>(root.low * root.low);
  if (low != static_cast<T>(root.high * root.high)) return std::nullopt;
  return low;
}

template <class T>
void time_variances(case_rig& bench, std::size_t width) {
  bench.attempt<T>("variance of " + lines_text(along::rows, width), family::unscored, [&] {
    const matrix_lines<T> a{bench.data().x<T>(), along::rows, width};
    std::vector<std::size_t> places = sampled_places(a.count());
    std::erase_if(places, [&](std::size_t k) { return !serial_variance(a[k]); });
    const expected<T> wanted = expect_at<T>(
        a.count(), places, width, [&](std::size_t k) { return serial_variance(a[k]).value_or(0); });
    const auto ours = [=](tv::context& ctx, tv::view<T> out) {
      tv::variance(ctx, tv::rows(a.as_rows()), 1, out);
    };
    bench.run(a.size(), (a.size() + a.count()) * sizeof(T), bench.twinvec(wanted, ours),
              bench.flat_sum<T>(a.size()));
  });
}

}  // namespace

void time_matrices(case_rig& bench) {
  bench.runner().for_types<float, double>([&]<class T>() {
    time_matvec<T>(bench, along::rows, 8, family::cpu_short_rows);
    time_matvec<T>(bench, along::rows, 768, family::cpu_long_rows);
    time_matvec<T>(bench, along::columns, 768, family::unscored);
    time_sums<T>(bench, along::columns, 8, family::cpu_columns);
    time_sums<T>(bench, along::columns, 768, family::cpu_columns);
    time_sums<T>(bench, along::rows, 3, family::unscored);
    time_sums<T>(bench, along::rows, 32, family::unscored, /*with_nan=*/true);
    time_variances<T>(bench, 32);
  });
}

}  // namespace benchmark::cpu
