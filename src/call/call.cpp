#include "call/call.hpp"

#include <algorithm>
#include <memory>

#include <twinvec/error.hpp>

#include "call/overlap.hpp"
#include "runtime/driver_lookup.hpp"

namespace twinvec::detail {

namespace {

/// Below this, kernels read pinned memory where it is, which beats setting up copies.
constexpr std::size_t least_staged_pinned_bytes = std::size_t{1} << 20;

/// More bytes than any address space has, and few enough for signed arithmetic on them.
constexpr std::uint64_t most_bytes = std::uint64_t{1} << 60;

}  // namespace

std::string elements_text(std::size_t count) {
  return std::to_string(count) + (count == 1 ? " element" : " elements");
}

call::call(const context& ctx, const char* function, unsigned types)
    : range_{function},
      state_{*context_state::of(ctx)},
      device_{state_.engine.device},
      function_{function},
      types_{types} {
  state_.check_usable(function);
  if (state_.engine.needs_clearing) state_.clear_after_failure();
}

void call::refuse(const std::string& why) const {
  throw invalid_argument{std::string{"twinvec::"} + function_ + ": " + why};
}

void call::require_size(const argument& x, std::size_t size) const {
  if (x.view.size == size) return;
  refuse(x.label() + " has " + elements_text(x.view.size) + " but needs " + std::to_string(size));
}

void call::check_type(const argument& x) {
  const element type = x.view.type;
  const unsigned allowed = x.types != 0 ? x.types : types_;
  std::size_t bytes = type == other ? x.view.element_bytes : 0;
  detail::with_type<numbers>(type, [&]<class T>() { bytes = sizeof(T); });
  if ((type & allowed) == 0 || bytes == 0 || bytes != x.view.element_bytes) {
    refuse(x.label() + " has elements of " + name_of(type) + " (" +
           std::to_string(x.view.element_bytes) + " bytes), which the call does not take there");
  }
  if (x.types == 0) types_ = type;
}

argument call::examine(argument x) {
  check_type(x);
  any_view& view = x.view;
  if (view.size <= 1) view.stride = 1;
  x.for_kernels = view.pointer;
  x.where = state_.on_gpu() && !view.on_host ? place::device : place::host;
  if (view.size == 0) return x;

  if (view.pointer == nullptr) {
    refuse(x.label() + " is a null pointer with " + elements_text(view.size));
  }
  const auto reach =
      static_cast<uint128>(greater<int128>(greater<int128>(view.stride, -int128{view.stride}), 1));
  if (reach * view.size > most_bytes / view.element_bytes) {
    refuse(x.label() + " has size " + std::to_string(static_cast<std::ptrdiff_t>(view.size)) +
           " and stride " + std::to_string(view.stride) + ", which no memory can hold");
  }
  const std::size_t alignment =
      (view.type & complexes) != 0 ? view.element_bytes / 2 : view.element_bytes;
  if (view.type != other && reinterpret_cast<std::uintptr_t>(view.pointer) % alignment != 0) {
    refuse(x.label() + " is not aligned to " + std::to_string(alignment) +
           " bytes, as its element type needs");
  }

  if (!state_.on_gpu()) {
    if (!view.on_host && allocation_at(view.pointer).kind == allocation::device) {
      refuse(x.label() + " is in device memory, which cpu cannot use; use a raw or thrust context");
    }
    return x;
  }
  if (!view.on_host) {
    const gpu::location found = gpu::locate(view.pointer, state_.engine.stream);
    if (found.device >= 0 && found.device != state_.engine.device) {
      refuse(x.label() + " is on device " + std::to_string(found.device) +
             " but ctx is on device " + std::to_string(state_.engine.device));
    }
    x.where = found.where;
    x.for_kernels = found.pointer;
  }
  touches_pinned_ = touches_pinned_ || x.where == place::pinned;
  x.staged =
      x.where == place::host ||
      (x.where == place::pinned && view.size * view.element_bytes >= least_staged_pinned_bytes &&
       !state_.is_capturing());
  return x;
}

void call::bind(std::span<const argument> inputs, std::span<const argument> outputs) {
  count_ = 0;
  inputs_ = inputs.size();
  const auto take = [&](const argument& given) {
    const argument* known =
        std::find_if(arguments_, arguments_ + count_,
                     [&](const argument& earlier) { return are_same(earlier.view, given.view); });
    if (known != arguments_ + count_) check_type(given);
    argument x = known != arguments_ + count_ ? *known : examine(given);
    x.name = given.name;
    x.number = given.number;
    if (count_ > 0 && x.view.size != arguments_[0].view.size) {
      refuse(arguments_[0].label() + " has " + elements_text(arguments_[0].view.size) + " but " +
             x.label() + " has " + std::to_string(x.view.size));
    }
    if (count_ >= inputs_) check_against_earlier(x);
    std::construct_at(arguments_ + count_++, x);
  };
  std::ranges::for_each(inputs, take);
  std::ranges::for_each(outputs, take);
  size_ = static_cast<std::int64_t>(arguments_[0].view.size);
}

void call::bind_parts(const any_view& type, std::span<const any_view> parts) {
  bind({{"x", type}});
  constexpr std::size_t most_parts = 1 << 24;  // Their totals are merged with int counts.
  if (parts.size() > most_parts) refuse("parts has over 2^24 vectors");
  parts_.reserve(parts.size());
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const argument part = examine({"parts", parts[k], 0, static_cast<int>(k)});
    if (part.view.size == 0) continue;
    parts_.push_back(part);
    size_ += static_cast<std::int64_t>(part.view.size);
    if (size_ > static_cast<std::int64_t>(most_bytes)) refuse("parts have over 2^60 elements");
  }
  if (parts_.size() != 1) return;
  arguments_[0] = parts_[0];
  parts_.clear();
}

void call::check_against_earlier(const argument& output) const {
  if (output.view.stride == 0) refuse(output.label() + " is written, so its stride must not be 0");
  for (std::size_t k = 0; k < count_; ++k) {
    const argument& earlier = arguments_[k];
    if (k < inputs_ && are_same(earlier.view, output.view)) continue;
    if (!overlap(earlier.view, output.view)) continue;
    refuse(output.label() + " overlaps " + earlier.label() +
           (k < inputs_ ? " in part; they must be the same elements, or have none in common"
                        : ", and both are written"));
  }
}

argument call::parameter(const argument& given, std::size_t size) {
  require_size(given, size);
  const argument x = examine(given);
  // A graph would keep the value of now, where the caller expects that of each replay.
  if (x.where == place::host && !x.view.on_host) state_.refuse_capture(function_);
  for (const argument& output : arguments().subspan(inputs_)) {
    if (overlap(output.view, x.view)) {
      refuse(x.label() + " lies in " + output.label() + ", which is written");
    }
  }
  return x;
}

argument call::result(const any_view& view, unsigned types, std::size_t size, const char* name) {
  const argument x = parameter({name, view, types}, size);
  if (view.type == other && view.element_bytes != sizeof(std::int64_t)) {
    refuse("result needs 64-bit integers");
  }
  if (x.view.stride == 0) refuse(x.label() + " is written, so its stride must not be 0");
  for (const argument& input : parts_.empty() ? arguments().first(inputs_) : parts()) {
    if (overlap(input.view, x.view)) refuse(x.label() + " overlaps " + input.label());
  }
  return x;
}

bool call::is_staged() const {
  return std::ranges::any_of(parts_.empty() ? arguments() : parts(), &argument::staged);
}

void call::for_each_chunk(function_ref<void(const operands&, std::int64_t)> work) {
  if (parts_.empty()) return for_each_chunk_of(arguments(), 0, work);
  std::int64_t start = 0;
  for (const argument& part : parts_) {
    for_each_chunk_of({&part, 1}, start, work);
    start += static_cast<std::int64_t>(part.view.size);
  }
}

void call::for_each_chunk_of(std::span<const argument> bound, std::int64_t start,
                             function_ref<void(const operands&, std::int64_t)> work) {
  const auto size = static_cast<std::int64_t>(bound[0].view.size);
  if (std::ranges::none_of(bound, &argument::staged)) {
    operands data{};
    data.size = size;
    for (std::size_t k = 0; k < bound.size(); ++k) {
      data.at[k] = {bound[k].for_kernels, bound[k].view.stride};
    }
    return work(data, start);
  }
  state_.begin_staging(function_);
  const auto cut = [&](std::int64_t first, std::int64_t end) {
    std::vector<piece> pieces(bound.size());
    for (std::size_t k = 0; k < bound.size(); ++k) {
      pieces[k] = {bound[k].range(first, end), k < inputs_, k >= inputs_};
    }
    return pieces;
  };
  const auto chunk = [&](const operands& data, std::int64_t first, std::int64_t) {
    work(data, start + first);
  };
  if (state_.staging.stream_through(state_.engine.stream, 0, size, cut, chunk) < size) {
    refuse("staging_bytes is too small for one element of each operand");
  }
}

void call::finish() const {
  if (touches_pinned_ && !state_.is_capturing()) state_.synchronize();
}

}  // namespace twinvec::detail
