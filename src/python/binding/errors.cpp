#include "errors.hpp"

#include <string_view>

#include <twinvec/error.hpp>

namespace twinvec::python {

namespace {

/// What follows the library's "twinvec::function: ", without its advice about a command line.
std::string reason_of(const error& thrown) {
  std::string text = thrown.what();
  text.erase(0, text.find(": ") + 2);
  return text.starts_with("--") ? text.substr(2, text.rfind("; use --") - 2) : text;
}

}  // namespace

PyObject* axis_error() {
  static PyObject* const type = PyErr_NewExceptionWithDoc(
      "twinvec.AxisError", "An axis is out of range. It is a ValueError and an IndexError.",
      nb::make_tuple(nb::handle{PyExc_ValueError}, nb::handle{PyExc_IndexError}).ptr(), nullptr);
  return type;
}

void rethrow_for_python(const std::string& prefix, const std::string& input) {
  try {
    throw;
  } catch (const overflow&) {
    throw failure{PyExc_ValueError,
                  prefix + "the exact result for " + input + " does not fit in its integer type"};
  } catch (const out_of_memory& thrown) {
    throw failure{PyExc_MemoryError, prefix + reason_of(thrown) + " for " + input};
  } catch (const device_error& thrown) {
    throw failure{PyExc_RuntimeError, prefix + reason_of(thrown)};
  } catch (const error& thrown) {
    std::string reason = reason_of(thrown);
    const bool is_index = reason.starts_with("index[") || reason.starts_with("indices[");
    const auto rename = [&](std::string_view theirs, std::string_view ours) {
      if (const std::size_t at = reason.find(theirs); at != reason.npos) {
        reason.replace(at, theirs.size(), ours);
      }
    };
    rename("outside y", "outside the bins");
    rename(" of A", " of x1");
    if (prefix == "twinvec.bincount: ") rename("index[", "x[");
    throw failure{is_index ? PyExc_IndexError : PyExc_ValueError, prefix + reason};
  }
}

std::string text_of(const shape& sizes) {
  std::string text;
  for (const std::int64_t size : sizes) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "(" + text + (sizes.size() == 1 ? ",)" : ")");
}

std::string type_name_of(nb::handle object) { return nb::inst_name(object).c_str(); }

void bind_errors(nb::module_& module) {
  module.attr("AxisError") = nb::handle{axis_error()};
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const failure& known) {
      PyErr_SetString(known.type, known.what());
    }
  });
}

}  // namespace twinvec::python
