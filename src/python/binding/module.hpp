#pragma once

#include <nanobind/nanobind.h>

namespace twinvec::python {

namespace nb = nanobind;

/// Binds a function whose arguments may be None, which nanobind would refuse without naming them.
template <class Result, class... Arguments>
void define(nb::module_& module, const char* name, Result (*function)(Arguments...)) {
  module.def(name, function, (static_cast<void>(sizeof(Arguments)), nb::arg().none())...);
}

void bind_errors(nb::module_& module);
void bind_reductions(nb::module_& module);
void bind_scans(nb::module_& module);
void bind_products(nb::module_& module);
void bind_scatters(nb::module_& module);
void bind_elementwise(nb::module_& module);
void bind_exact_sums(nb::module_& module);

}  // namespace twinvec::python
