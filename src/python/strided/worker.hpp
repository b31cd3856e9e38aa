#pragma once

#include <cstdint>
#include <forward_list>
#include <vector>

#include <twinvec/detail/api/operand.hpp>
#include <twinvec/detail/loop/temporary.hpp>

#include "contexts.hpp"
#include "device.hpp"
#include "runtime/context_state.hpp"
#include "runtime/float_mode.hpp"

namespace twinvec::python {

/// One call's context, and its means to move data where its arrays are: on the host, or in the
/// order of a device's stream.
class worker {
 public:
  worker(impl backend, const place& where);

  [[nodiscard]] context& ctx() const { return lease_.ctx; }
  [[nodiscard]] bool on_device() const { return on_device_; }
  [[nodiscard]] detail::context_state& state() const { return state_; }

  /// The most elements that a buffer takes, unless one row has more and must stay whole.
  [[nodiscard]] std::int64_t buffer_elements() const;

  /// Whether work that was queued on the context has met a bad index or an overflow by now.
  [[nodiscard]] bool has_failed() const;

  /// These live as long as the worker.
  char* allocate(std::int64_t bytes);
  layout allocate(const shape& sizes, dtype type);
  template <class T>
  T* zeros(std::int64_t count) {
    return reinterpret_cast<T*>(zero_bytes(count * std::int64_t{sizeof(T)}));
  }

  /// Both have one shape, and do not overlap. See `conversion` for `nans`.
  void convert(layout from, layout to, unsigned long long* nans = nullptr) const;

  /// Copies to the host. Waits.
  void read(void* to, const void* from, std::size_t bytes) const;

  /// Runs one of last_steps.hpp.
  template <class Step>
  void run(const Step& step) const {
    if constexpr (device::is_built) {
      if (on_device_) return device::queue_step(step, state_.engine.stream);
    }
    step();
  }

  /// As the library takes a vector. `stride` is in bytes.
  [[nodiscard]] detail::any_view view(void* data, dtype type, std::int64_t size = 1,
                                      std::int64_t stride = 0) const;

 private:
  char* zero_bytes(std::int64_t bytes);

  bool on_device_;
  detail::default_float_mode float_mode_;
  detail::gpu::device_scope device_scope_;
  lease lease_;
  detail::context_state& state_;
  std::forward_list<detail::temporary> memory_;
};

/// A number on the host, as a coefficient for the library.
class host_number {
 public:
  /// The one element of `x`, rounded to `type`.
  host_number(const elements& x, dtype type);
  host_number(double value, dtype type)
      : host_number{elements{reinterpret_cast<char*>(&value), dtype::float64}, type} {}

  [[nodiscard]] detail::any_view view();

 private:
  alignas(widest_element_bytes) char bytes_[widest_element_bytes];
  dtype type_;
};

}  // namespace twinvec::python
