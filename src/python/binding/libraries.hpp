#pragma once
// The way to twinvec/_libraries, which knows each array library. What every call needs is looked up
// once, and never released.

#include <nanobind/nanobind.h>

#include <iterator>

#include "errors.hpp"

namespace twinvec::python {

struct libraries {
  static const libraries& get() {
    // Not a guarded static: an import may release the GIL, and a thread waiting here would hold it.
    static const libraries* all = nullptr;
    if (all == nullptr) all = new libraries;
    return *all;
  }

  libraries() {
    for (std::size_t k = 0; k < std::size(all_dtypes); ++k) {
      dtype_names[k] = PyUnicode_InternFromString(all_dtypes[k].name);
    }
  }

  [[nodiscard]] nb::handle of(nb::handle x) const {
    // The dictionary keeps what it returns. Its own lookup, for a new type, is several times
    // slower.
    PyObject* known = PyDict_GetItem(by_type.ptr(), x.type().ptr());
    return known != nullptr ? nb::handle{known} : nb::handle{nb::object{by_type[x.type()]}};
  }

  nb::handle module = nb::module_::import_("twinvec._libraries").release();
  nb::handle by_type = nb::getattr(module, "BY_TYPE").release();
  nb::handle builtin = nb::getattr(module, "BUILTIN").release();
  nb::handle buffer_type = PyUnicode_InternFromString("buffer_type");
  nb::handle scalar_types = PyUnicode_InternFromString("scalar_types");
  nb::handle expose = PyUnicode_InternFromString("expose");
  nb::handle empty = PyUnicode_InternFromString("empty");
  nb::handle stream = PyUnicode_InternFromString("stream");
  nb::handle finishes = PyUnicode_InternFromString("finishes");
  nb::handle finish = PyUnicode_InternFromString("finish");
  nb::handle dtype_names[std::size(all_dtypes)];
};

}  // namespace twinvec::python
