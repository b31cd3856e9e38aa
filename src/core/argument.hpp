#pragma once

#include <string>

#include <twinvec/detail/operand.hpp>

#include "core/gpu.hpp"

namespace twinvec::detail {

/// An operand of a call, with the name that errors use for it.
struct argument {
  const char* name = "";
  any_view view;
  int number = -1;  ///< Its place in a list of that name, if it is in one.

  // Set by call::examine.
  place where = place::device;
  void* for_kernels = nullptr;
  bool staged = false;  ///< It goes through the GPU in chunks.

  [[nodiscard]] std::string label() const {
    return number < 0 ? name : std::string{name} + "[" + std::to_string(number) + "]";
  }
};

}  // namespace twinvec::detail
