#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "call/argument.hpp"
#include "ops/lists.hpp"
#include "ops/numbers.hpp"
#include "runtime/context_state.hpp"
#include "runtime/float_mode.hpp"
#include "runtime/trace.hpp"

namespace twinvec::detail {

/// Calls f<T>() for the T that `type` stands for, which must be in `Set`.
template <unsigned Set, class F>
void with_type(element type, F f) {
  [&]<class... T>(types<T...>) {
    ((type == code_of<T> ? f.template operator()<T>() : void()), ...);
  }(elements<Set>{});
}

/// One call of the interface: it checks and locates the arguments, and brings them to the back end.
/// While it lives, the context's device and the default floating-point mode are current.
class call {
 public:
  call(const context& ctx, const char* function, unsigned types = any_type);
  template <class Signature>
  call(const context& ctx, Signature) : call{ctx, Signature::name, Signature::types} {}

  [[nodiscard]] context_state& state() const { return state_; }
  [[nodiscard]] const char* function() const { return function_; }

  /// Throws `invalid_argument`.
  [[noreturn]] void refuse(const std::string& why) const;

  /// Refuses an argument that does not have `size` elements.
  void require_size(const argument& x, std::size_t size) const;

  /// Refuses a wrong element type. The first of the call's vectors decides for the others.
  void check_type(const argument& x);

  /// Calls f<T>() for the element type of the vectors, once one has been checked.
  template <class Signature, class F>
  void with_type(F f) const {
    detail::with_type<Signature::types>(static_cast<element>(types_), f);
  }

  /// Checks one argument on its own, and finds where it lives.
  argument examine(argument x);

  /// Takes the operands of an element-wise operation or a reduction, which all have one size.
  void bind(std::span<const argument> inputs, std::span<const argument> outputs = {});
  void bind(std::initializer_list<argument> inputs, std::initializer_list<argument> outputs = {}) {
    bind(std::span{inputs}, std::span{outputs});
  }

  /// In place of `bind`: the one input of a reduction is these vectors, one after another. Only
  /// `type`'s element type counts.
  void bind_parts(const any_view& type, std::span<const any_view> parts);

  /// After `bind`: an argument of `size` elements that is read, and that no output touches.
  argument parameter(const argument& given, std::size_t size);

  /// After `bind`: an argument of `size` elements that is written, and touches no operand.
  argument result(const any_view& view, unsigned types, std::size_t size,
                  const char* name = "result");

  /// Element k of a parameter: its value now, or where a kernel will find it.
  template <class S>
  static scalar<S> scalar_at(const argument& given, int k) {
    const S* element = static_cast<const S*>(given.for_kernels) + k * given.view.stride;
    if (given.where == place::host) return {*element, nullptr};
    return {S{}, element};
  }

  template <class S>
  scalar<S> coefficient(const char* name, const any_view& view) {
    return scalar_at<S>(parameter({name, view, code_of<S>}, 1), 0);
  }

  [[nodiscard]] std::span<const argument> arguments() const { return {arguments_, count_}; }
  /// Those of `bind_parts` that are not empty, unless there are fewer than two.
  [[nodiscard]] std::span<const argument> parts() const { return parts_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] bool is_staged() const;

  /// Calls work(operands, index of their first element): once, or for each part and staged chunk.
  void for_each_chunk(function_ref<void(const operands&, std::int64_t)> work);

  /// Waits if kernels were given pinned memory, which must be complete on return.
  void finish() const;

 private:
  void check_against_earlier(const argument& output) const;
  void for_each_chunk_of(std::span<const argument> bound, std::int64_t start,
                         function_ref<void(const operands&, std::int64_t)> work);

  trace_range range_;
  default_float_mode mode_;
  context_state& state_;
  gpu::device_scope device_;
  const char* function_;
  unsigned types_;
  union {  // Unset until `bind`, which spares a short call a tenth of its time.
    argument arguments_[operands::most];
  };
  std::vector<argument> parts_;
  std::int64_t size_ = 0;
  std::size_t count_ = 0;
  std::size_t inputs_ = 0;
  bool touches_pinned_ = false;
};

/// "1 element", "2 elements".
std::string elements_text(std::size_t count);

}  // namespace twinvec::detail
