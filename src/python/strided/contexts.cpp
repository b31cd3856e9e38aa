#include "contexts.hpp"

#include <atomic>
#include <deque>
#include <optional>
#include <thread>
#include <vector>

#include <twinvec/error.hpp>

#include "device.hpp"
#include "runtime/context_state.hpp"

namespace twinvec::python {

namespace {

namespace gpu = detail::gpu;

struct user {
  stream_handle stream;
  std::uint64_t capture;
  std::thread::id thread;  ///< For a per-thread stream.
  bool operator==(const user&) const = default;
};

/// A context cannot be made on a stream that is captured, and making one waits for its stream. So
/// each is made on a stream of its own, and then pointed at its user's.
struct slot {
  slot(impl backend, int device, const python::user& first_user)
      : own_stream{gpu::make_stream(/*ordered_with_default=*/false)},
        ctx{backend, {.device = device, .stream = static_cast<stream_handle>(own_stream.get())}},
        user{first_user} {}

  lease on(stream_handle stream) {
    lease taken{ctx, std::unique_lock{busy}};
    detail::context_state& state = *detail::context_state::of(ctx);
    state.stream = state.engine.stream = stream;
    return taken;
  }

  detail::owned own_stream;
  context ctx;
  python::user user;
  std::atomic<bool> is_vacant{false};
  std::mutex busy;
};

std::mutex searching;

/// Never destroyed: a graph or a daemon thread may use one until the process ends.
std::deque<slot>& slots() {
  static auto* const all = new std::deque<slot>;
  return *all;
}

[[maybe_unused]] slot& slot_for(impl backend, int number, const user& wanted) {
  const std::scoped_lock lock{searching};
  slot* found = nullptr;
  for (slot& one : slots()) {
    if (one.ctx.backend() != backend || one.ctx.device() != number) continue;
    if (one.user == wanted) return one;
    if (one.is_vacant) found = &one;
  }
  if (found == nullptr) found = &slots().emplace_back(backend, number, wanted);
  found->user = wanted;
  found->is_vacant = false;
  if constexpr (device::is_built) {
    if (wanted.capture != 0) device::set_when_graph_ends(found->is_vacant, wanted.stream);
  }
  return *found;
}

}  // namespace

lease lease_context(impl backend, const place& where) {
  if constexpr (device::is_built) {
    if (where.device >= 0) {
      stream_handle stream = where.stream != nullptr ? where.stream : gpu::legacy_stream();
      user wanted{stream, device::capture_of(stream), {}};
      if (stream == gpu::per_thread_stream()) wanted.thread = std::this_thread::get_id();
      return slot_for(backend, where.device, wanted).on(stream);
    }
  }
  thread_local std::optional<context> own[3];
  std::optional<context>& ctx = own[static_cast<int>(backend)];
  return {ctx ? *ctx : ctx.emplace(backend), {}};
}

void require_device(int number) {
  static std::atomic<int> known_to_work{-1};
  if (known_to_work == number) return;
  if (const std::string cause = gpu::why_unavailable(number); !cause.empty()) {
    throw unavailable{"twinvec: impl needs a CUDA GPU, and " + cause};
  }
  known_to_work = number;
}

void order_streams(const place& earlier, stream_handle later) {
  const gpu::device_scope scope{earlier.device};
  const detail::owned event = gpu::make_event();
  gpu::record(static_cast<gpu::event_handle>(event.get()), earlier.stream);
  gpu::queue_wait(later, static_cast<gpu::event_handle>(event.get()));
}

void synchronize_devices() {
  if constexpr (device::is_built) {
    std::vector<slot*> all;
    {
      const std::scoped_lock lock{searching};
      for (slot& one : slots()) all.push_back(&one);
    }
    for (slot* one : all) {
      const gpu::device_scope scope{one->ctx.device()};
      device::wait();
      // Its user's stream may be gone.
      one->on(static_cast<stream_handle>(one->own_stream.get())).ctx.synchronize();
    }
  }
}

}  // namespace twinvec::python
