#pragma once

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <cfenv>
#include <cstddef>
#include <memory>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace host_gpu {

/// A stack that calls `work` over and over, and can pause anywhere in it. Never destroy one: it is
/// always paused in the middle of that loop.
class fiber {
 public:
  /// Stacks that all ended on a page boundary would compete for a few cache sets, so each `number`
  /// starts at another offset.
  fiber(void (*work)(), std::size_t number) {
    boost::context::protected_fixedsize_stack allocator{stack_bytes};
    const boost::context::stack_context stack = allocator.allocate();
    const std::size_t offset = number % 16 * 256;
    own_ = {static_cast<char*>(stack.sp) - stack.size, stack.size};
    const boost::context::preallocated place{static_cast<char*>(stack.sp) - offset,
                                             stack.size - offset, stack};
    other_side_ = {std::allocator_arg, place, allocator,
                   [this, work](boost::context::fiber&& caller) -> boost::context::fiber {
                     other_side_ = std::move(caller);
                     arrive(nullptr, callers_);
                     std::fesetenv(FE_DFL_ENV);  // A GPU does not inherit the host's rounding mode.
                     for (;;) work();
                   }};
  }

  /// From outside: runs until the next pause.
  void resume() {
    extent same;
    jump(own_, same);
  }

  /// From inside: goes back to the caller of `resume`.
  void pause() { jump(callers_, callers_); }

 private:
  static constexpr std::size_t stack_bytes = std::size_t{256} << 10;

  struct extent {
    const void* bottom = nullptr;
    std::size_t size = 0;
  };

  // AddressSanitizer must be told of each change of stack.
#ifdef __SANITIZE_ADDRESS__
  static void leave(void** saved, extent to) {
    __sanitizer_start_switch_fiber(saved, to.bottom, to.size);
  }
  static void arrive(void* saved, extent& from) {
    __sanitizer_finish_switch_fiber(saved, &from.bottom, &from.size);
  }
#else
  static void leave(void**, extent) {}
  static void arrive(void*, extent&) {}
#endif

  void jump(extent to, extent& back_from) {
    void* saved = nullptr;
    leave(&saved, to);
    other_side_ = std::move(other_side_).resume();
    arrive(saved, back_from);
  }

  boost::context::fiber other_side_;
  extent own_;
  extent callers_;
};

}  // namespace host_gpu
