#pragma once
// All that the core asks of CUDA. gpu_cuda.cpp checks every status and throws; gpu_absent.cpp
// stands in for it in a build without the toolkit.

#include <cstddef>
#include <span>
#include <string>

#include <twinvec/detail/api/buffer.hpp>

struct CUevent_st;

namespace twinvec::detail {

/// Where an operand lives. All that only kernels can use, and managed memory, is the device's.
enum class place { host, pinned, device };

namespace gpu {

using event_handle = CUevent_st*;

/// The cause, or nothing if this build's kernels run on the device (-1: the current one).
/// Throws `device_error` if a fault has left the device unusable.
std::string why_unavailable(int device);
int device_count();
int current_device();

struct properties {
  int multiprocessors;
  int threads_per_multiprocessor;
  int shared_bytes_per_block;
  int floats_per_double;  ///< The ratio of their speeds.
};
properties describe(int device);
std::string name_of(int device);

struct location {
  place where;
  int device;     ///< The device that owns it, or -1 if any may use it.
  void* pointer;  ///< The address that kernels use.
};
location locate(void* pointer, stream_handle stream);

owned allocate(std::size_t bytes, memory kind);
/// Kernels can use it at the same address.
owned allocate_pinned(std::size_t bytes);
/// Keeps what is given back to it, unless the driver needs that for another allocation.
owned make_pool();
std::size_t bytes_held(const owned& pool);
void* queue_allocation(const owned& pool, std::size_t bytes, stream_handle stream);
void queue_release(void* memory, stream_handle stream) noexcept;
owned make_stream(bool ordered_with_default);
owned make_event();
/// Whether a reset of the device has freed what `allocate` or `allocate_pinned` gave.
bool is_lost(const owned& memory);

/// CUDA's two default streams, by the handles that mean the same however a file is compiled.
stream_handle legacy_stream();
stream_handle per_thread_stream();

/// Also true of the legacy stream while a stream that is ordered with it is captured.
bool is_capturing(stream_handle stream);
void queue_copy(void* to, const void* from, std::size_t bytes, stream_handle stream);
/// As `queue_copy`, of bytes that the caller need not keep. A graph that captures it does.
void queue_upload(void* to, std::span<const std::byte> bytes, stream_handle stream);
void queue_zero(void* to, std::size_t bytes, stream_handle stream);
void record(event_handle event, stream_handle stream);
void queue_wait(stream_handle stream, event_handle event);
void wait(event_handle event);
void wait(stream_handle stream);

/// While it lives, a device is current, and this thread may wait and allocate although another
/// captures a graph. Does nothing for -1.
class device_scope {
 public:
  explicit device_scope(int device) : device_{device} {
    if (device_ >= 0) enter();
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    if (device_ >= 0) leave();
  }

 private:
  void enter();
  void leave() const noexcept;

  int device_;
  int outer_device_ = -1;  ///< Of the scope around this one. With the same, there is nothing to do.
  int callers_capture_mode_ = 0;
  bool pushed_ = false;
};

}  // namespace gpu
}  // namespace twinvec::detail
