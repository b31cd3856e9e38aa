#pragma once
// Where the terms of a scatter come from, and where its results go.

#include <bit>

#include <twinvec/detail/exact/limbs.hpp>
#include <twinvec/detail/loop/scatter.hpp>

#include "ops/numbers.hpp"

namespace twinvec::detail::scatter {

/// Loads the elements at some positions of a vector, as packs if it can, and converts them.
template <class T, class To, int Count>
TWINVEC_HOST_DEVICE void load_elements(const void* vector, std::int64_t stride, const positions& at,
                                       To (&to)[Count]) {
  constexpr int width = lesser<int>(Count, pack_bytes / sizeof(T));
  using whole = pack<T, width>;
  const T* first = static_cast<const T*>(vector) + at.first * stride;
  T loaded[Count];
  if (at.step == 1 && stride == 1 && at.reach >= Count &&
      reinterpret_cast<std::uintptr_t>(first) % sizeof(whole) == 0) {
    TWINVEC_UNROLL
    for (int k = 0; k < Count; k += width) {
      const whole some = load_whole(reinterpret_cast<const whole*>(first + k));
      TWINVEC_UNROLL
      for (int j = 0; j < width; ++j) loaded[k + j] = some.element[j];
    }
  } else {
    TWINVEC_UNROLL
    for (int k = 0; k < Count; ++k) loaded[k] = first[at.offset(k) * stride];
  }
  TWINVEC_UNROLL
  for (int k = 0; k < Count; ++k) to[k] = static_cast<To>(widen(loaded[k]));
}

/// Signed integers of 32 or 64 bits.
struct index_list {
  const void* first = nullptr;
  std::int64_t stride = 1;
  bool wide = true;

  TWINVEC_HOST_DEVICE std::int64_t operator[](std::int64_t i) const {
    return wide ? static_cast<const std::int64_t*>(first)[i * stride]
                : static_cast<const std::int32_t*>(first)[i * stride];
  }

  /// One branch for all, so that the loads overlap.
  template <class To, int Count>
  TWINVEC_HOST_DEVICE void load(const positions& at, To (&to)[Count]) const {
    if (wide) {
      load_elements<std::int64_t>(first, stride, at, to);
    } else {
      load_elements<std::int32_t>(first, stride, at, to);
    }
  }
};

/// Rows of elements. A vector has rows of one.
struct row_layout {
  void* first;
  std::int64_t step;    ///< From one row to the next.
  std::int64_t stride;  ///< Within a row.
  std::int64_t width;
  element type;

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t offset(std::int64_t row,
                                                        std::int64_t column) const {
    return row * step + column * stride;
  }
  template <class T>
  [[nodiscard]] TWINVEC_HOST_DEVICE T& at(std::int64_t row, std::int64_t column) const {
    return static_cast<T*>(first)[offset(row, column)];
  }
};

/// y. Its bins are numbered row by row.
struct target {
  row_layout y;
  index_list rows{};     ///< If there are any, row r of the bins stands for row rows[r] of y.
  bool assigns = false;  ///< What y held is no term.

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t row(std::int64_t r) const {
    return rows.first != nullptr ? rows[r] : r;
  }
  template <class R>
  [[nodiscard]] TWINVEC_HOST_DEVICE R& at(std::int64_t bin) const {
    const std::int64_t r = y.width == 1 ? bin : bin / y.width;
    return y.at<R>(row(r), bin - r * y.width);
  }
};

template <class R>
using window_of = std::conditional_t<
    std::is_same_v<R, float>, float_window,
    std::conditional_t<std::is_same_v<R, double>, double_window, integer_window>>;

/// The elements of x, row by row, as terms of type R: float, double or int64. They may be a block
/// of the columns of wider rows.
template <class R>
struct element_source {
  using window = window_of<R>;
  using result = R;
  using term = R;
  static constexpr int depth = 4;

  std::int64_t size;
  index_list index;
  row_layout x;
  std::int64_t first_column;
  std::int64_t whole_width;

  /// The first `size` terms in a room, once they are in their buckets.
  static element_source in(const bucket_room& room, std::int64_t size) {
    return {size, {room.bins, 1, false}, {room.terms, 1, 1, 1, code_of<R>}, 0, 1};
  }

  [[nodiscard]] TWINVEC_HOST_DEVICE bool is_vector() const { return whole_width == 1; }

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t bin(std::int64_t i) const {
    return is_vector() ? index[i] : bin_at(i / x.width, i % x.width);
  }

  /// The terms come first: widening an index waits for its load.
  template <class Bin, int Count>
  TWINVEC_HOST_DEVICE void load_of_vector(const positions& at, Bin (&bins)[Count],
                                          R (&terms)[Count]) const {
    with_stored_type([&]<class T>(T) { load_elements<T>(x.first, x.step, at, terms); });
    index.load(at, bins);
  }

  TWINVEC_HOST_DEVICE void load(const positions& at, const bin_range&, std::int64_t (&bins)[depth],
                                R (&terms)[depth]) const {
    if (is_vector()) return load_of_vector(at, bins, terms);
    std::int64_t offsets[depth];
    TWINVEC_UNROLL
    for (int k = 0; k < depth; ++k) {
      const std::int64_t i = at.first + at.offset(k);
      const std::int64_t row = i / x.width;
      offsets[k] = x.offset(row, i - row * x.width);
      bins[k] = bin_at(row, i - row * x.width);
    }
    with_stored_type([&]<class T>(T) {
      TWINVEC_UNROLL
      for (int k = 0; k < depth; ++k) terms[k] = widen(static_cast<const T*>(x.first)[offsets[k]]);
    });
  }

  /// The bins and terms of `count` positions from `first` on, for a thread that takes them in
  /// order.
  void list(std::int64_t first, int count, std::int64_t* bins, R* terms) const {
    with_stored_type([&]<class T>(T) {
      for (std::int64_t row = first / x.width, column = first % x.width; count > 0; ++row) {
        for (const std::int64_t start = bin_at(row, 0); column < x.width && count > 0; --count) {
          *bins++ = start + column;
          *terms++ = widen(x.at<T>(row, column++));
        }
        column = 0;
      }
    });
  }

 private:
  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t bin_at(std::int64_t row,
                                                        std::int64_t column) const {
    return index[row] * whole_width + first_column + column;
  }

  template <class F>
  TWINVEC_HOST_DEVICE void with_stored_type(F f) const {
    if constexpr (std::is_same_v<R, float>) {
      if (x.type == f16) return f(half{});
      if (x.type == bf16) return f(bfloat16{});
    } else if constexpr (std::is_integral_v<R>) {
      if (x.type == i32) return f(std::int32_t{});
    }
    f(R{});
  }
};

/// Finds the row of an entry of a CSR matrix whose offsets have been checked.
struct row_finder {
  static constexpr int least_hint_bits = 5;

  index_list offsets;
  std::int64_t rows;
  int hint_bits;
  std::int64_t* hints = nullptr;  ///< The row of every 2^hint_bits-th entry.
  /// For each hint, a bit for its own entry and for each later one that starts a row. Zero where
  /// that would not tell the rows: some are empty, or there are more than 32 entries.
  std::uint32_t* starts = nullptr;

  /// Bad offsets also give some hint.
  TWINVEC_HOST_DEVICE void write_hint(std::int64_t hint) const {
    const std::int64_t first = hint << hint_bits;
    std::int64_t row = hints[hint] = search(first, 0, rows - 1);
    std::uint32_t bits = hint_bits == least_hint_bits ? 1 : 0;
    TWINVEC_NO_UNROLL
    for (std::int64_t last = first; bits != 0 && ++row < rows;) {
      const std::int64_t start = offsets[row];
      if (start >= first + 32) break;
      bits = start > last ? bits | 1U << (start - first) : 0;
      last = start;
    }
    starts[hint] = bits;
  }

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t row_of(std::int64_t entry) const {
    const std::int64_t hint = entry >> hint_bits;
    const std::int64_t row = hints[hint];
    const std::uint32_t so_far = starts[hint] << (31 - (entry & 31));
    if (so_far == 0) return search(entry, row, hints[hint + 1]);
#ifdef __CUDA_ARCH__
    return row + __popc(so_far) - 1;
#else
    return row + std::popcount(so_far) - 1;
#endif
  }

 private:
  /// The last of the rows `low` to `high` that starts at or before the entry, or else `low`.
  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t search(std::int64_t entry, std::int64_t low,
                                                        std::int64_t high) const {
    TWINVEC_NO_UNROLL
    while (low < high) {
      const std::int64_t middle = (low + high + 1) >> 1;
      if (offsets[middle] <= entry) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
};

/// Each entry of a CSR matrix times the element of x for its row. The bins are the columns.
template <class R>
struct product_source {
  using window =
      std::conditional_t<std::is_same_v<R, float>, float_product_window, double_product_window>;
  using result = R;
  using term = factors<R>;
  static constexpr int depth = 2;

  std::int64_t size;
  row_finder finder;
  index_list columns;
  strided values;
  strided x;
  bool negates;

  [[nodiscard]] TWINVEC_HOST_DEVICE static bool is_vector() { return false; }
  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t bin(std::int64_t i) const { return columns[i]; }

  TWINVEC_HOST_DEVICE void load(const positions& at, const bin_range& wanted,
                                std::int64_t (&bins)[depth], term (&terms)[depth]) const {
    R entries[depth];
    load_elements<R>(values.pointer, values.stride, at, entries);
    columns.load(at, bins);
    const std::int64_t begin = finder.offsets[0];
    const std::int64_t end = finder.offsets[finder.rows];
    TWINVEC_UNROLL
    for (int k = 0; k < depth; ++k) {
      const std::int64_t i = at.first + at.offset(k);
      if (i < begin || i >= end) bins[k] = -1;
      terms[k] = {};
      if (!wanted.has(bins[k])) continue;
      terms[k] = {negates ? -entries[k] : entries[k],
                  static_cast<const R*>(x.pointer)[finder.row_of(i) * x.stride]};
    }
  }

  /// As `element_source::list`, with the two factors of each term.
  void list(std::int64_t first, int count, std::int64_t* bins, R* entries, R* factors) const {
    const std::int64_t begin = finder.offsets[0];
    const std::int64_t end = finder.offsets[finder.rows];
    std::int64_t row_end = begin;
    R factor = 0;
    for (std::int64_t i = first, row = -1; i < first + count; ++i) {
      const bool is_in_a_row = begin <= i && i < end;
      while (is_in_a_row && i >= row_end) {
        row = row < 0 ? finder.row_of(i) : row + 1;
        row_end = finder.offsets[row + 1];
        factor = static_cast<const R*>(x.pointer)[row * x.stride];
      }
      *bins++ = is_in_a_row ? columns[i] : -1;
      *entries++ = static_cast<const R*>(values.pointer)[i * values.stride];
      *factors++ = negates ? -factor : factor;
    }
  }
};

}  // namespace twinvec::detail::scatter
