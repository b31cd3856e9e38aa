#include "runtime/context_state.hpp"

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstring>
#include <string>

#include <twinvec/detail/cpu/launch.hpp>
#include <twinvec/error.hpp>

namespace twinvec::detail {

namespace {

/// The device memory of a context. Only the second part has to start as zeros.
struct workspace {
  alignas(256) std::byte scratch[engine::scratch_bytes];
  struct {
    detail::control control;
    fixed_point totals[engine::total_count];
    std::int64_t claiming_rows[engine::total_count];
  } cleared;
};

static_assert(sizeof(workspace) < std::size_t{4} << 20);

/// Cards made for doubles do 2 float operations in the time of one, and the others 32 or 64.
constexpr int most_floats_per_fast_double = 4;

/// Unlike a std::thread::id, it is never given to a later thread.
std::uint64_t this_thread_number() {
  static std::atomic<std::uint64_t> threads{0};
  thread_local const std::uint64_t number = ++threads;
  return number;
}

}  // namespace

std::string describe(fault kind, std::int64_t position) {
  const std::string at = std::to_string(position) + "]";
  if (kind == fault::scatter_index) return "twinvec::scatter_add: index[" + at + " is outside y";
  if (kind == fault::csr_index) return "twinvec::matvec: indices[" + at + " is not a column of A";
  return "twinvec::matvec: offsets[" + at + " and offsets[" + std::to_string(position + 1) +
         "] do not bound a row of A: offsets must never fall, and must lie from 0 to the number "
         "of values";
}

context_state::context_state(impl which, const options& settings, null_stream null)
    : accuracy{settings.accuracy}, staging{settings.staging_bytes, settings.cpu_threads} {
  engine.backend = which;
  engine.cpu_threads = settings.cpu_threads;
  if (on_gpu()) {
    open_gpu(settings, null);
    return;
  }
  cpu::name_of_instructions();  // Throws if they cannot be had.
  host_memory_ = allocate_host(sizeof(signals));
  signals_ = static_cast<signals*>(host_memory_.get());
  control = &host_control_;
  engine.faults = {&control->first_fault, &signals_->faulted};
}

context_state::~context_state() {
  if (!was_reset()) return;
  // Memory knows by itself that it is lost. A stale handle might be somebody else's by now.
  for (owned* handle : {&stream_, &pool_}) {
    [[maybe_unused]] void* const stale = handle->release();
  }
  staging.forget_streams();
}

void context_state::open_gpu(const options& settings, null_stream null) {
  if (const std::string cause = gpu::why_unavailable(settings.device); !cause.empty()) {
    throw unavailable{std::string{"twinvec: --impl="} + to_string(engine.backend) +
                      " needs a CUDA GPU, and " + cause + "; use --impl=cpu"};
  }
  if (const int count = gpu::device_count(); settings.device >= count) {
    throw invalid_argument{"twinvec::context: device is " + std::to_string(settings.device) +
                           " but the last one is " + std::to_string(count - 1)};
  }
  const int device = engine.device = settings.device >= 0 ? settings.device : gpu::current_device();
  const gpu::device_scope scope{device};
  if (!settings.stream) stream_ = gpu::make_stream(/*ordered_with_default=*/true);
  stream = settings.stream.value_or(static_cast<stream_handle>(stream_.get()));
  engine.stream = stream != nullptr             ? stream
                  : null == null_stream::legacy ? gpu::legacy_stream()
                                                : gpu::per_thread_stream();
  if (engine.stream == gpu::per_thread_stream()) only_thread_ = this_thread_number();
  refuse_capture("context");

  const gpu::properties limits = gpu::describe(device);
  engine.multiprocessors = limits.multiprocessors;
  engine.threads_per_multiprocessor = limits.threads_per_multiprocessor;
  engine.shared_bytes_per_block = limits.shared_bytes_per_block;
  engine.slow_doubles =
      settings.slow_doubles.value_or(limits.floats_per_double > most_floats_per_fast_double);
  static std::atomic<std::uint32_t> engines{0};
  engine.number = ++engines;

  host_memory_ = gpu::allocate_pinned(sizeof(signals));
  signals_ = new (host_memory_.get()) signals{};
  engine.met_hard_data = &signals_->met_hard_data;
  workspace_ = gpu::allocate(sizeof(workspace), memory::device);
  auto* space = static_cast<workspace*>(workspace_.get());
  engine.scratch = space->scratch;
  engine.totals = space->cleared.totals;
  engine.claiming_rows = space->cleared.claiming_rows;
  control = &space->cleared.control;
  engine.faults = {&control->first_fault, &signals_->faulted};
  engine.pool = &pool_;
  gpu::queue_zero(&space->cleared, sizeof space->cleared, engine.stream);
  gpu::wait(engine.stream);  // A graph captured from this context may replay on another stream.
}

const std::shared_ptr<context_state>& context_state::of(const context& ctx) {
  if (!ctx.state_) throw invalid_argument{"twinvec: ctx was moved from"};
  return ctx.state_;
}

void context_state::check_usable(const char* function) const {
  if (was_reset()) {
    gpu::why_unavailable(engine.device);  // Throws if it was a fault that made the driver forget.
    throw device_error{std::string{"twinvec::"} + function +
                       ": ctx was lost in a reset of the device; make a new context"};
  }
  if (only_thread_ != 0 && only_thread_ != this_thread_number()) {
    throw invalid_argument{std::string{"twinvec::"} + function +
                           ": ctx is on the per-thread stream of another thread; make it on this "
                           "thread, or on a stream from cudaStreamCreate"};
  }
}

void context_state::clear_after_failure() {
  zero(&control->ticket, sizeof *control - offsetof(detail::control, ticket));
  if (on_gpu()) {
    zero(engine.totals, sizeof workspace::cleared.totals);
    zero(engine.claiming_rows, sizeof workspace::cleared.claiming_rows);
  }
  engine.needs_clearing = is_capturing();  // Then only the graph has it.
}

void context_state::refuse_capture(const char* function) const {
  if (!is_capturing()) return;
  throw invalid_argument{std::string{"twinvec::"} + function +
                         ": this call waits, which it cannot do while the stream is captured in a "
                         "CUDA graph; keep operands and results in device memory"};
}

void context_state::begin_staging(const char* function) const {
  refuse_capture(function);
  gpu::wait(engine.stream);
  report_faults();
}

void context_state::synchronize() const {
  if (on_gpu()) gpu::wait(engine.stream);
  report_faults();
  if (*overflowed() == 0) return;
  *overflowed() = 0;
  throw overflow{"twinvec: an integer result does not fit in its type"};
}

void context_state::report_faults() const {
  if (*engine.faults.any == 0) return;
  unsigned long long code = 0;
  copy(&code, engine.faults.first, sizeof code);
  zero(engine.faults.first, sizeof code);
  if (on_gpu()) gpu::wait(engine.stream);
  *engine.faults.any = 0;
  constexpr auto positions = (1ULL << fault_log::position_bits) - 1;
  throw invalid_argument{describe(static_cast<fault>(~code >> fault_log::position_bits),
                                  static_cast<std::int64_t>(~code & positions))};
}

void context_state::copy(void* to, const void* from, std::size_t bytes) const {
  if (on_gpu()) {
    gpu::queue_copy(to, from, bytes, engine.stream);
    gpu::wait(engine.stream);
  } else {
    std::memcpy(to, from, bytes);
  }
}

void context_state::zero(void* to, std::size_t bytes) const {
  on_gpu() ? gpu::queue_zero(to, bytes, engine.stream) : void(std::memset(to, 0, bytes));
}

mailbox context_state::expect_message() {
  if (++message_number_ == 0) {  // Old words could now pass for new ones.
    std::memset(signals_->mail, 0, sizeof signals_->mail);
    message_number_ = 1;
  }
  return {signals_->mail, message_number_};
}

void context_state::receive(void* message, std::size_t bytes) const {
  // Polling sees a result microseconds before cudaStreamSynchronize returns. Past a millisecond
  // that no longer matters, and only CUDA can tell a slow kernel from a failed one.
  using clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds patience{1};
  constexpr unsigned polls_per_look = 1024;
  const volatile std::uint64_t* mail = signals_->mail;
  clock::time_point deadline{};
  unsigned polls = 0;
  for (std::size_t k = 0; k < bytes / sizeof(std::uint32_t); ++k) {
    while (mail[k] >> 32 != message_number_) {
      if (++polls % polls_per_look != 0) continue;
      if (polls == polls_per_look) deadline = clock::now() + patience;
      if (clock::now() < deadline) continue;
      gpu::wait(engine.stream);
      if (mail[k] >> 32 != message_number_) {
        throw device_error{"twinvec: a kernel ended without a result"};
      }
    }
    const auto payload = static_cast<std::uint32_t>(mail[k]);
    std::memcpy(static_cast<char*>(message) + k * sizeof payload, &payload, sizeof payload);
  }
}

std::size_t context_state::device_bytes() const {
  if (!on_gpu()) return 0;
  const std::size_t pooled = pool_ && !was_reset() ? gpu::bytes_held(pool_) : 0;
  return sizeof(workspace) + staging.device_bytes() + pooled;
}

}  // namespace twinvec::detail
