#pragma once

#include <cstdint>

#include "../config.hpp"
#include "../element.hpp"

namespace twinvec::detail {

/// What is made of a reduction's total. One kernel serves all that share their terms.
enum class formula { sum, mean, root, variance, stddev, least, greatest, index, accumulate };

/// How a total becomes results, and where they go.
struct goal {
  formula what = formula::sum;
  element type = f64;  ///< Of one result; a complex value is two real results.
  int results = 1;
  std::int64_t count = 0;  ///< How many elements were reduced.
  std::int64_t ddof = 0;
  char* first = nullptr;
  std::int64_t stride_bytes = 0;

  template <class R>
  [[nodiscard]] TWINVEC_HOST_DEVICE R& result(int k) const {
    return *reinterpret_cast<R*>(first + k * stride_bytes);
  }
};

}  // namespace twinvec::detail
