#pragma once

#include <cstddef>
#include <cstdint>

#include <twinvec/view.hpp>

#include "../element_types.hpp"

namespace benchmark::cpu {

/// The serial peers, as one would write them without twinvec. For float and double.
template <class T>
struct plain_loops {
  static void scan(const T* x, tv::view<T> y);
  /// Of a row-major matrix.
  static void scan_columns(const T* x, std::size_t width, tv::view<T> y);
  static void scatter_add(const std::int32_t* index, tv::view<const T> x, T* bins);
  static void csr_matvec(const std::int32_t* offsets, const std::int32_t* indices, const T* values,
                         const T* x, tv::view<T> y);
};

}  // namespace benchmark::cpu
