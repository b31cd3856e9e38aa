#pragma once

#include <nanobind/nanobind.h>

#include <stdexcept>
#include <string>

#include "module.hpp"
#include "strided/layout.hpp"

namespace twinvec::python {

/// Becomes a Python exception of its type. It can be thrown without the GIL.
struct failure : std::runtime_error {
  failure(PyObject* python_type, const std::string& message)
      : std::runtime_error{message}, type{python_type} {}
  PyObject* type;
};

/// Both a ValueError and an IndexError, as NumPy's is.
PyObject* axis_error();

/// Rethrows the exception being handled; one of the library's, as a `failure` in Python's terms
/// whose message starts with `prefix`. `input` names what an overflow is blamed on.
[[noreturn]] void rethrow_for_python(const std::string& prefix, const std::string& input);

/// As Python prints a tuple.
std::string text_of(const shape& sizes);
std::string type_name_of(nb::handle object);

}  // namespace twinvec::python
