#pragma once
// Plane rotations: applying them to vectors, and finding them, which is a map over one element.

#include "ops/numbers.hpp"

namespace twinvec::detail {

template <class T>
struct rot_op : two_to_two<T> {
  scalar<part_t<T>> c;
  scalar<part_t<T>> s;
  TWINVEC_HOST_DEVICE auto operator()(auto x, auto y) const {
    return bundled(combination(c.get(), x, s.get(), y), combination(c.get(), y, -s.get(), x));
  }
};

template <class T>
struct matrix_op : two_to_two<T> {
  T h11, h21, h12, h22;

  TWINVEC_HOST_DEVICE bundle<T, T> operator()(T x, T y) const {
    return bundled(combination(h11, x, h12, y), combination(h22, y, h21, x));
  }
};

/// The flag says which entries are stored: -1 all, 0 those off the diagonal, 1 those on it, -2
/// none.
template <class T>
struct rotm_op : two_to_two<T> {
  scalar<T> flag, h11, h21, h12, h22;

  [[nodiscard]] TWINVEC_HOST_DEVICE matrix_op<T> entries() const {
    const bool diagonal = flag.get() != 0;
    const bool off_diagonal = flag.get() <= 0;
    return {{},
            diagonal ? h11.get() : T{1},
            off_diagonal ? h21.get() : T{-1},
            off_diagonal ? h12.get() : T{1},
            diagonal ? h22.get() : T{1}};
  }

  TWINVEC_HOST_DEVICE bundle<T, T> operator()(T x, T y) const {
    return flag.get() == -2 ? bundled(x, y) : entries()(x, y);
  }
};

/// A power of two that brings `size` near 1, so that scaling by it rounds nothing that matters.
TWINVEC_HOST_DEVICE double unit_scale(double size) {
  const std::uint64_t field =
      lesser(greater<std::uint64_t>(bits_of(size) >> 52 & 0x7ffU, 1), std::uint64_t{2045});
  return from_bits((2046 - field) << 52);
}

/// (a, b) to (r, z, c, s), worked in scaled doubles. r has the sign of the larger of a and b.
template <class T>
struct rotg_op {
  using inputs = types<T, T>;
  using outputs = types<T, T, T, T>;

  TWINVEC_HOST_DEVICE bundle<T, T, T, T> operator()(T a, T b) const {
    if (b == 0) return bundled(a, T{0}, T{1}, T{0});
    if (a == 0) return bundled(b, T{1}, T{0}, T{1});
    const bool a_leads = std::fabs(a) > std::fabs(b);
    const double scale = unit_scale(a_leads ? a : b);
    const double x = scale * a;
    const double y = scale * b;
    const double r = std::copysign(std::sqrt(std::fma(x, x, y * y)), a_leads ? x : y);
    const auto c = static_cast<T>(x / r);
    const auto s = static_cast<T>(y / r);
    const T z = a_leads ? s : c != 0 ? 1 / c : T{1};
    return bundled(static_cast<T>(r / scale), z, c, s);
  }
};

/// (a, b) to (r, b, c, s), with c >= 0: r has the phase of a.
template <class R>
struct rotg_op<complex<R>> {
  using T = complex<R>;
  using inputs = types<T, T>;
  using outputs = types<T, T, R, T>;

  TWINVEC_HOST_DEVICE bundle<T, T, R, T> operator()(T a, T b) const {
    if (is_zero(b)) return bundled(a, b, R{1}, T{0, 0});
    const double scale = unit_scale(greater(larger_part(a), larger_part(b)));
    const complex<double> x = scaled(scale, a);
    const complex<double> y = scaled(scale, b);
    const double norm = std::sqrt(square(x) + square(y));
    // The phase gets a scale of its own: a may vanish beside b.
    const complex<double> direction =
        is_zero(a) ? complex<double>{1, 0} : scaled(unit_scale(larger_part(a)), a);
    const double length = std::sqrt(square(direction));
    const complex<double> phase{direction.re / length, direction.im / length};
    const complex<double> s = times(phase, complex<double>{y.re / norm, -y.im / norm});
    const double c = std::fma(x.re, phase.re, x.im * phase.im) / norm;
    return bundled(
        T{static_cast<R>(phase.re * norm / scale), static_cast<R>(phase.im * norm / scale)}, b,
        static_cast<R>(c), T{static_cast<R>(s.re), static_cast<R>(s.im)});
  }

 private:
  TWINVEC_HOST_DEVICE static double larger_part(T x) {
    return greater(std::fabs(x.re), std::fabs(x.im));
  }
  TWINVEC_HOST_DEVICE static complex<double> scaled(double by, T x) {
    return {by * x.re, by * x.im};
  }
  TWINVEC_HOST_DEVICE static double square(complex<double> x) {
    return std::fma(x.re, x.re, x.im * x.im);
  }
};

/// (d1, d2, x1) to (d1, d2, x1, flag, h11, h21, h12, h22). Entries that the flag implies are 0.
template <class T>
struct rotmg_op {
  using inputs = types<T, T, T>;
  using outputs = types<T, T, T, T, T, T, T, T>;
  using result = bundle<T, T, T, T, T, T, T, T>;
  scalar<T> y;

  TWINVEC_HOST_DEVICE result operator()(T d1, T d2, T x1) const {
    constexpr T zero = 0;
    const result no_rotation_exists = bundled(zero, zero, zero, T{-1}, zero, zero, zero, zero);
    if (d1 < 0) return no_rotation_exists;
    const T y1 = y.get();
    const T p1 = d1 * x1;
    const T p2 = d2 * y1;
    if (p2 == 0) return bundled(d1, d2, x1, T{-2}, zero, zero, zero, zero);

    const bool x_leads = std::fabs(p1 * x1) > std::fabs(p2 * y1);
    row top = x_leads ? row{d1, 1, p2 / p1} : row{d2, p1 / p2, 1};
    row bottom = x_leads ? row{d2, -y1 / x1, 1} : row{d1, -1, x1 / y1};
    const T determinant = top.left * bottom.right - top.right * bottom.left;
    if (x_leads ? determinant <= 0 : p2 * y1 < 0) return no_rotation_exists;
    top.weight /= determinant;
    bottom.weight /= determinant;

    const T top_factor = top.rescale();
    const T bottom_factor = bottom.rescale();
    const T x = (x_leads ? x1 : y1) * determinant * top_factor;
    if (top_factor != 1 || bottom_factor != 1) {
      return bundled(top.weight, bottom.weight, x, T{-1}, top.left, bottom.left, top.right,
                     bottom.right);
    }
    if (x_leads) {
      return bundled(top.weight, bottom.weight, x, zero, zero, bottom.left, top.right, zero);
    }
    return bundled(top.weight, bottom.weight, x, T{1}, top.left, zero, zero, bottom.right);
  }

 private:
  /// A row of the matrix, and the d that goes with it.
  struct row {
    T weight, left, right;

    /// Brings the weight within 2^-24 to 2^24; returns the factor that the entries took.
    TWINVEC_HOST_DEVICE T rescale() {
      constexpr T step = 4096;
      T factor = 1;
      while (weight != 0 && is_finite(weight) &&
             (std::fabs(weight) <= 1 / (step * step) || std::fabs(weight) >= step * step)) {
        const T by = std::fabs(weight) < 1 ? 1 / step : step;
        weight /= by * by;
        factor *= by;
      }
      left *= factor;
      right *= factor;
      return factor;
    }
  };
};

}  // namespace twinvec::detail
