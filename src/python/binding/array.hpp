#pragma once
// Reads an array's layout through DLPack or the buffer protocol.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <vector>

#include "errors.hpp"

namespace twinvec::python {

/// An argument or a result. Its memory stays valid while this lives.
class array : public layout {
 public:
  array() = default;
  array(const array&) = delete;
  array& operator=(const array&) = delete;
  ~array() {
    if (buffer_.obj != nullptr) PyBuffer_Release(&buffer_);
  }

  /// Takes what a `Library` in twinvec/_libraries exposes. The message of what it throws lacks its
  /// subject.
  void read(nb::handle exposed);

  /// The same for an object with the buffer protocol. If that refuses, the result is false and
  /// Python has no error.
  bool try_buffer(nb::handle source);

  /// Converts host elements to another type. Returns whether that kept their values.
  bool change_type(dtype wanted);

  /// A Python number takes the type of the arrays beside it.
  [[nodiscard]] bool is_number() const { return is_builtin && dims.empty(); }

  const char* name = nullptr;
  nb::object object;
  nb::handle library;
  int device = -1;          ///< -1 is the host.
  bool is_builtin = false;  ///< A number, a list or a buffer, of no array library.
  bool is_written = false;
  bool is_read_only = false;
  bool is_made = false;        ///< By this call, as its result.
  bool stays_on_host = false;  ///< Although the call works on a device.

 private:
  void read_buffer(nb::handle source);
  void describe_buffer();
  void read_capsule(nb::handle capsule);
  /// Through the functions that `object`'s type exports, which allocate nothing.
  void read_in_place(nb::handle exchange);
  void describe_tensor(const nb::dlpack::dltensor& tensor);

  Py_buffer buffer_{};
  nb::ndarray<nb::ro> tensor_;
  std::vector<char> own_;
};

}  // namespace twinvec::python
