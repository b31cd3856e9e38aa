#include "worker.hpp"

#include <cstring>

#include <twinvec/error.hpp>

namespace twinvec::python {

namespace {

int usable_device(const place& where) {
  if (where.device >= 0) require_device(where.device);
  return where.device;
}

}  // namespace

worker::worker(impl backend, const place& where)
    : on_device_{where.device >= 0},
      device_scope_{usable_device(where)},
      lease_{lease_context(backend, where)},
      state_{*detail::context_state::of(lease_.ctx)} {}

// Enough to hide the cost of a call, and for floats few enough to stay in the last cache.
std::int64_t worker::buffer_elements() const { return on_device_ ? 1 << 23 : 1 << 20; }

bool worker::has_failed() const {
  return *state_.engine.faults.any != 0 || *state_.overflowed() != 0;
}

char* worker::allocate(std::int64_t bytes) {
  static detail::engine host;
  return memory_.emplace_front(on_device_ ? state_.engine : host, bytes).as<char>();
}

layout worker::allocate(const shape& sizes, dtype type) {
  axes dims = packed(sizes, about(type).bytes);
  return {{allocate(size_of(dims) * about(type).bytes), type}, std::move(dims)};
}

char* worker::zero_bytes(std::int64_t bytes) {
  char* memory = allocate(bytes);
  on_device_ ? state_.zero(memory, bytes) : void(std::memset(memory, 0, bytes));
  return memory;
}

void worker::convert(layout from, layout to, unsigned long long* nans) const {
  if (size_of(from.dims) == 0) return;
  axes* const both[] = {&from.dims, &to.dims};
  merge_together(both);
  const conversion job{from, to, nans};
  if constexpr (device::is_built) {
    if (on_device_) return device::queue_conversion(job, from.dims, to.dims, state_.engine.stream);
  }
  convert_on_host(job, from.dims, to.dims);
}

void worker::read(void* to, const void* from, std::size_t bytes) const {
  on_device_ ? state_.copy(to, from, bytes) : void(std::memcpy(to, from, bytes));
}

detail::any_view worker::view(void* data, dtype type, std::int64_t size,
                              std::int64_t stride) const {
  const dtype_facts& facts = about(type);
  return {.pointer = data,
          .size = static_cast<std::size_t>(size),
          .stride = stride / facts.bytes,
          .element_bytes = static_cast<std::size_t>(facts.bytes),
          .type = facts.element,
          .on_host = !state_.on_gpu()};
}

host_number::host_number(const elements& x, dtype type) : type_{type} {
  const detail::default_float_mode mode;
  convert_on_host({x, {bytes_, type}}, {}, {});
}

detail::any_view host_number::view() {
  const dtype_facts& facts = about(type_);
  return {bytes_, 1, 1, static_cast<std::size_t>(facts.bytes), facts.element, /*on_host=*/true};
}

}  // namespace twinvec::python
