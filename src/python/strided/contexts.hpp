#pragma once
// Python has no `ctx` argument, so the binding keeps the contexts.

#include <mutex>

#include <twinvec/context.hpp>

namespace twinvec::python {

/// Where a call's arrays are.
struct place {
  int device = -1;  ///< -1 is the host.
  stream_handle stream = nullptr;
};

/// A context that no other thread uses while this lives.
struct lease {
  context& ctx;
  std::unique_lock<std::mutex> lock;
};

/// For the host, the calling thread's own. For a device, which must be current, that of the stream;
/// or, during a capture, that of the graph, whose replays may then run beside any other work.
lease lease_context(impl backend, const place& where);

/// Throws `unavailable` unless this build's kernels can run on the device.
void require_device(int number);

/// Makes what is queued on `later` from now on wait for what `earlier` has so far.
void order_streams(const place& earlier, stream_handle later);

/// Waits for each device that was used, and throws the first error that queued work has met.
void synchronize_devices();

}  // namespace twinvec::python
