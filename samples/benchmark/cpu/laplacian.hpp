#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>

#include "inputs.hpp"

namespace benchmark::cpu {

/// The 7-point Laplacian of a cube with zero boundary values, in compressed rows.
template <class T>
class laplacian {
 public:
  /// The largest whose values fit in an operand. `data` keeps its arrays.
  explicit laplacian(inputs& data)
      : side_{static_cast<std::size_t>(std::cbrt(static_cast<double>(data.length<T>()) / 7))} {
    offsets = data.kept<std::int32_t>("stencil offsets", rows() + 1, [&](auto out) {
      generate(out, [&](std::size_t end) {
        int count = 0;
        if (end > 0) for_each_column(end - 1, [&](std::size_t) { ++count; });
        return count;
      });
      std::partial_sum(out.data(), out.data() + out.size(), out.data());
    });
    const std::size_t entries = offsets.data()[rows()];
    indices = data.kept<std::int32_t>("stencil indices", entries, [&](auto out) {
      write_entries(out, [](std::size_t, std::size_t column) { return column; });
    });
    values = data.kept<T>("stencil values", entries, [&](auto out) {
      write_entries(out,
                    [](std::size_t row, std::size_t column) { return row == column ? 6 : -1; });
    });
  }

  [[nodiscard]] std::size_t rows() const { return side_ * side_ * side_; }

  tv::view<const std::int32_t> offsets;
  tv::view<const std::int32_t> indices;
  tv::view<const T> values;

 private:
  /// In rising order.
  template <class Visit>
  void for_each_column(std::size_t row, Visit visit) const {
    for (const std::size_t step : {side_ * side_, side_, std::size_t{1}}) {
      if (row / step % side_ > 0) visit(row - step);
    }
    visit(row);
    for (const std::size_t step : {std::size_t{1}, side_, side_ * side_}) {
      if (row / step % side_ < side_ - 1) visit(row + step);
    }
  }

  template <class U, class Entry>
  void write_entries(tv::view<U> out, Entry entry_at) const {
#pragma omp parallel for schedule(static)
    for (std::size_t row = 0; row < rows(); ++row) {
      U* next = out.data() + offsets.data()[row];
      for_each_column(row,
                      [&](std::size_t column) { *next++ = static_cast<U>(entry_at(row, column)); });
    }
  }

  std::size_t side_;
};

}  // namespace benchmark::cpu
