#pragma once

#include <cstdint>
#include <vector>

#include <twinvec/detail/cpu/work.hpp>

#include "call/argument.hpp"
#include "runtime/context_state.hpp"

namespace twinvec::detail {

/// Offsets or indices as the host can read them: in place, or from a copy of device memory.
class positions {
 public:
  /// Waits, since queued work may still be writing them.
  positions(const context_state& state, const argument& given) : view_{given.view} {
    if (state.on_gpu()) gpu::wait(state.engine.stream);
    if (given.where != place::device || view_.size == 0) return;
    const std::int64_t reach = static_cast<std::int64_t>(view_.size - 1) * view_.stride;
    const std::int64_t lowest = lesser<std::int64_t>(reach, 0);
    copy_.resize(static_cast<std::size_t>(std::abs(reach) + 1) * view_.element_bytes);
    state.copy(copy_.data(), element_at(view_.pointer, lowest, view_.element_bytes), copy_.size());
    view_.pointer = element_at(copy_.data(), -lowest, view_.element_bytes);
  }
  positions(const positions&) = delete;
  positions& operator=(const positions&) = delete;
  ~positions() = default;

  [[nodiscard]] cpu::integer_run all() const {
    return {view_.pointer, view_.stride, view_.element_bytes == 8};
  }

  std::int64_t operator[](std::int64_t i) const {
    return view_.element_bytes == 8
               ? static_cast<const std::int64_t*>(view_.pointer)[i * view_.stride]
               : static_cast<const std::int32_t*>(view_.pointer)[i * view_.stride];
  }

 private:
  any_view view_;
  std::vector<char> copy_;
};

}  // namespace twinvec::detail
