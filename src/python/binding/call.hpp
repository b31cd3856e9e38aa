#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <optional>
#include <string>

#include "array.hpp"
#include "strided/batches.hpp"

namespace twinvec::python {

/// What every function goes through: it takes its arrays, makes its result in their library, and
/// works without the GIL where they are.
class call {
 public:
  call(const char* function, nb::handle backend);

  [[noreturn]] void refuse(PyObject* type, const std::string& why) const;

  array& take(const char* name, nb::handle object, bool is_written = false);

  /// Takes an array to update in place. If it is immutable, it is only read.
  array& take_target(const char* name, nb::handle object);

  /// Null for None.
  array* take_out(nb::handle out) { return out.is_none() ? nullptr : &take("out", out, true); }

  /// `out` once its shape is checked; or else a new array, whose axes are ordered as `like`'s.
  array& result(array* out, const shape& sizes, dtype type, const axes& like = {});

  /// Refuses x unless `type` holds its values. Python's own numbers and lists, and a coefficient on
  /// the host, are given that type. `of` names the array that has it.
  void require_fit(array& x, dtype type, const array& of) const;

  /// x's axes, stretched to the shape. `of` says whose that is.
  [[nodiscard]] axes broadcast_to(const array& x, const shape& sizes, const char* of) const;

  /// The axis that a Python integer names, counted from 0. An x with no axes is taken to have one.
  [[nodiscard]] std::size_t axis_of(nb::handle number, const array& x) const;

  /// The type in which the arrays' library takes indices below `length`.
  dtype index_type(std::int64_t length);

  /// The type that a dtype of any library names, else that of `out`, else `natural`.
  [[nodiscard]] dtype result_type(nb::handle given, const array* out, dtype natural) const;

  [[nodiscard]] impl backend_for(const place& where) const {
    return backend_.value_or(where.device < 0 ? impl::cpu : impl::raw);
  }

  /// Until now, an array's `data` may still move.
  void run(detail::function_ref<void(worker&)> work);

  /// Refuses what would have to wait during a capture. `why` names the argument.
  void require_no_capture(const worker& worker, const std::string& why) const;

  /// Refuses 64-bit integers that `working` does not hold. It waits to look at them.
  void require_exact(worker& worker, const array& x, dtype working) const;

  /// What the function returns.
  nb::object finish(const array& result);

 private:
  static constexpr std::size_t most_arrays = 5;

  [[nodiscard]] std::span<array> arrays() { return {arrays_.data(), count_}; }
  /// The array whose library and device the call has.
  array& leader();
  void run_on_copies(const place& where, detail::function_ref<void(worker&)> work);

  const char* function_;
  std::optional<impl> backend_;
  std::array<array, most_arrays> arrays_;
  std::size_t count_ = 0;
  array* leader_ = nullptr;
  /// Of a result that is one number in a library with scalars, which needs no array.
  nb::object scalar_type_;
  alignas(widest_element_bytes) char scalar_[widest_element_bytes];
};

/// Calls `work` with where to write `result`: in place, or in memory that is copied there
/// afterwards, if it has to be `aside`. That starts as `start`, if there is one.
void write(worker& worker, const layout& result, bool aside, const layout* start,
           detail::function_ref<void(const layout&)> work);

inline stream_handle stream_in(nb::handle number) {
  return static_cast<stream_handle>(PyLong_AsVoidPtr(number.ptr()));
}

/// Whether writing `result` element by element could change x before it is read.
inline bool disturbs(const layout& result, const layout& x) {
  return may_overlap(result, x) && !are_same(result, x);
}

}  // namespace twinvec::python
