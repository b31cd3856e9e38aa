#pragma once
// All that the core asks of CUDA. gpu_cuda.cpp checks every status and throws; gpu_absent.cpp
// stands in for it in a build without the toolkit.

#include <cstddef>
#include <string>

#include <twinvec/detail/buffer.hpp>

struct CUevent_st;

namespace twinvec::detail {

/// Where an operand lives. Managed memory counts as the device's.
enum class place { host, pinned, device };

namespace gpu {

using event_handle = CUevent_st*;

/// The cause, or nothing if this build's kernels run on the device (-1: the current one).
std::string why_unavailable(int device);
int device_count();
int current_device();
void set_device(int device);

struct properties {
  int multiprocessors;
  int threads_per_multiprocessor;
  int shared_bytes_per_block;
};
properties describe(int device);
std::string name_of(int device);

struct location {
  place where;
  int device;     ///< The device that owns it, or -1 if any may use it.
  void* pointer;  ///< The address that kernels use.
};
location locate(void* pointer);

owned allocate(std::size_t bytes, memory kind);
/// Kernels can use it at the same address.
owned allocate_pinned(std::size_t bytes);
owned make_stream(bool ordered_with_default);
owned make_event();

bool is_capturing(stream_handle stream);
void queue_copy(void* to, const void* from, std::size_t bytes, stream_handle stream);
void queue_zero(void* to, std::size_t bytes, stream_handle stream);
void record(event_handle event, stream_handle stream);
void queue_wait(stream_handle stream, event_handle event);
void wait(event_handle event);
void wait(stream_handle stream);

/// Makes a device current while it lives; does nothing for -1.
class device_scope {
 public:
  explicit device_scope(int device) {
    if (device < 0) return;
    const int callers = current_device();
    if (callers == device) return;
    set_device(device);
    callers_ = callers;
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    try {
      if (callers_ >= 0) set_device(callers_);
    } catch (...) {  // NOLINT(bugprone-empty-catch): the next call meets the same broken device.
    }
  }

 private:
  int callers_ = -1;
};

}  // namespace gpu
}  // namespace twinvec::detail
