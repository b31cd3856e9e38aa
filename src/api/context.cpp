#include <limits>
#include <string>

#include <twinvec/context.hpp>
#include <twinvec/detail/cpu/launch.hpp>
#include <twinvec/error.hpp>

#include "call/call.hpp"

namespace twinvec {

namespace {

using detail::context_state;

template <class T>
void require(bool holds, const char* option, T value, const char* remedy) {
  if (holds) return;
  throw invalid_argument{std::string{"twinvec::context: "} + option + " is " +
                         std::to_string(value) + "; use " + remedy};
}

void check_threads_per_block(int threads) {
  require(threads >= 0 && threads <= 1024, "threads_per_block", threads,
          "1 to 1024, or 0 for the tuned shape");
}

}  // namespace

context::context() : context{default_impl()} {}

context::context(impl backend, stream_handle stream, detail::null_stream null)
    : context{backend, options{.stream = stream}, null} {}

context::context(impl backend, const options& settings, detail::null_stream null) {
  const detail::trace_range range{"context"};
  require(backend == impl::raw || backend == impl::thrust || backend == impl::cpu, "backend",
          static_cast<int>(backend), "impl::raw, impl::thrust or impl::cpu");
  check_threads_per_block(settings.threads_per_block);
  require(settings.cpu_threads >= 0, "cpu_threads", settings.cpu_threads,
          "1 or more, or 0 for OpenMP's number");
  require(settings.device >= -1, "device", settings.device,
          "a device's number, or -1 for the current one");
  require(settings.staging_bytes >= detail::staging::least_bytes, "staging_bytes",
          settings.staging_bytes, "65536 or more");
  state_ = std::make_shared<context_state>(backend, settings, null);
  state_->engine.threads_per_block = settings.threads_per_block;
}

context::context(context&&) noexcept = default;
context& context::operator=(context&&) noexcept = default;
context::~context() = default;

void context::synchronize() {
  const detail::call call{*this, "context::synchronize"};
  call.state().refuse_capture(call.function());
  call.state().synchronize();
}

impl context::backend() const { return context_state::of(*this)->engine.backend; }
int context::device() const { return context_state::of(*this)->engine.device; }
stream_handle context::stream() const { return context_state::of(*this)->stream; }
accuracy context::accuracy() const { return context_state::of(*this)->accuracy; }
int context::threads_per_block() const {
  return context_state::of(*this)->engine.threads_per_block;
}
launch_shape context::last_launch() const { return context_state::of(*this)->engine.last_launch; }
std::size_t context::workspace_bytes() const { return context_state::of(*this)->device_bytes(); }

void context::set_accuracy(twinvec::accuracy mode) { context_state::of(*this)->accuracy = mode; }

void context::set_threads_per_block(int threads) {
  check_threads_per_block(threads);
  context_state::of(*this)->engine.threads_per_block = threads;
}

std::string context::device_name() const {
  const context_state& state = *context_state::of(*this);
  if (state.on_gpu()) return detail::gpu::name_of(state.engine.device);
  const int threads =
      detail::cpu::threads_for(std::numeric_limits<std::int64_t>::max(), state.engine.cpu_threads);
  return "CPU, " + std::to_string(threads) + (threads == 1 ? " thread, " : " threads, ") +
         detail::cpu::name_of_instructions();
}

std::uint64_t context::second_passes() const {
  const detail::call call{*this, "context::second_passes"};
  const context_state& state = call.state();
  state.refuse_capture(call.function());
  detail::control control{};
  state.copy(&control, state.control, sizeof control);
  return state.waited_second_passes + control.second_passes;
}

}  // namespace twinvec
