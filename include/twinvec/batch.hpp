#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "detail/operand.hpp"
#include "view.hpp"

namespace twinvec {

/// A matrix that somebody else owns.
/// Element (i, j) is `pointer[i * row_stride + j * column_stride]`.
template <class T>
class matrix_view {
 public:
  /// Row-major, with no padding.
  template <std::integral Rows, std::integral Columns>
  constexpr matrix_view(T* pointer, Rows rows, Columns columns)
      : matrix_view{pointer, rows, columns, static_cast<std::ptrdiff_t>(columns)} {}

  /// Strides count elements, and may be negative or zero.
  template <std::integral Rows, std::integral Columns, std::integral RowStride,
            std::integral ColumnStride = int>
  constexpr matrix_view(T* pointer, Rows rows, Columns columns, RowStride row_stride,
                        ColumnStride column_stride = 1)
      : row_{pointer, columns, column_stride}, column_{pointer, rows, row_stride} {}

  /// Its size is the number of columns.
  [[nodiscard]] constexpr view<T> first_row() const { return row_; }
  /// Its size is the number of rows.
  [[nodiscard]] constexpr view<T> first_column() const { return column_; }

 private:
  view<T> row_;
  view<T> column_;
};

namespace detail {

/// `count` vectors like `first`, each `step` elements after the last; or, with offsets, the
/// pieces of `first` between them.
struct any_batch {
  any_view first;
  std::size_t count = 0;
  std::ptrdiff_t step = 0;
  std::optional<any_view> offsets = std::nullopt;
};

}  // namespace detail

/// Many vectors of T, as `rows`, `columns` and `segments` give them.
template <class T>
struct batch {
  detail::any_batch layout;
};

/// The rows of a matrix.
template <class T>
batch<std::remove_cv_t<T>> rows(matrix_view<T> matrix) {
  const view<T> down = matrix.first_column();
  return {{detail::erase(matrix.first_row()), down.size(), down.stride()}};
}

/// The columns of a matrix.
template <class T>
batch<std::remove_cv_t<T>> columns(matrix_view<T> matrix) {
  const view<T> across = matrix.first_row();
  return {{detail::erase(matrix.first_column()), across.size(), across.stride()}};
}

/// Segment i is x[offsets[i]] up to, but without, x[offsets[i + 1]]. The offsets are 32- or 64-bit
/// integers that never fall and stay within x. A call waits to check offsets in device memory; in
/// a CUDA graph it cannot, and clamps them to x instead.
template <class X, class Offsets>
batch<detail::element_t<X>> segments(const X& x, const Offsets& offsets) {
  using offset = detail::element_t<Offsets>;
  static_assert(std::is_integral_v<offset> && (sizeof(offset) == 4 || sizeof(offset) == 8),
                "twinvec::segments: offsets must be 32- or 64-bit integers");
  const detail::any_view bounds = detail::input(offsets);
  return {{detail::input(x), bounds.size == 0 ? 0 : bounds.size - 1, 0, bounds}};
}

}  // namespace twinvec
