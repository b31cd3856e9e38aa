#include "call.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "libraries.hpp"
#include "strided/reduce.hpp"
#include "without_gil.hpp"

namespace twinvec::python {

namespace {

nb::tuple tuple_of(const shape& numbers) {
  auto tuple = nb::steal<nb::tuple>(PyTuple_New(static_cast<Py_ssize_t>(numbers.size())));
  Py_ssize_t k = 0;
  for (const std::int64_t number : numbers) {
    PyTuple_SetItem(tuple.ptr(), k++, nb::int_{number}.release().ptr());
  }
  return tuple;
}

/// The axes from the outermost in memory to the innermost, or None for C order.
nb::object order_of(const axes& dims) {
  if (dims.size() < 2 || std::ranges::count(dims, 0, &axis::stride) > 0) return nb::none();
  shape order(dims.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::int64_t k) { return -std::abs(dims[k].stride); });
  return std::ranges::is_sorted(order) ? nb::none() : nb::object{tuple_of(order)};
}

nb::object number_at(const elements& x) {
  nb::object number;
  with_stored_type(x.type, [&]<class T>(T) {
    const T value = load<T>(x.data);
    if constexpr (std::is_integral_v<T>) {
      number = nb::int_{value};
    } else if constexpr (requires { value.im; }) {
      number = nb::steal(PyComplex_FromDoubles(value.re, value.im));
    } else {
      number = nb::float_{converted<double>(value)};
    }
  });
  return number;
}

std::string place_of(const array& x) {
  return x.name + (x.device < 0 ? " is on the host" : " is on GPU " + std::to_string(x.device));
}

/// Points x at a copy of its bytes, which `move` makes and returns.
template <class Move>
void relocate(array& x, const Move& move) {
  const auto [begin, end] = extent_of(x);
  if (begin != end) x.data = move(begin, static_cast<std::size_t>(end - begin)) + (x.data - begin);
}

/// Gives the errors of a `Library` the name of the argument that they are about.
template <class Work>
void about_argument(const call& call, const char* name, const Work& work) {
  try {
    work();
  } catch (const failure& thrown) {
    call.refuse(thrown.type, std::string{name} + " " + thrown.what());
  } catch (const nb::python_error& thrown) {
    for (PyObject* type : {PyExc_TypeError, PyExc_ValueError, PyExc_MemoryError}) {
      if (!thrown.matches(type)) continue;
      call.refuse(type, std::string{name} + " " + nb::str{thrown.value()}.c_str());
    }
    throw;
  }
}

}  // namespace

call::call(const char* function, nb::handle backend) : function_{function} {
  if (backend.is_none()) return;
  const bool is_text = nb::isinstance<nb::str>(backend);
  for (const impl known : {impl::raw, impl::thrust, impl::cpu}) {
    if (is_text && PyUnicode_CompareWithASCIIString(backend.ptr(),
                                                    std::string{to_string(known)}.c_str()) == 0) {
      backend_ = known;
    }
  }
  if (backend_) return;
  refuse(is_text ? PyExc_ValueError : PyExc_TypeError,
         std::string{"impl is "} + nb::repr(backend).c_str() + "; use 'raw', 'thrust' or 'cpu'");
}

void call::refuse(PyObject* type, const std::string& why) const {
  throw failure{type, std::string{"twinvec."} + function_ + ": " + why};
}

array& call::take(const char* name, nb::handle object, bool is_written) {
  const libraries& known = libraries::get();
  array& x = arrays_[count_++];
  x.name = name;
  x.object = nb::borrow(object);
  x.is_written = is_written;
  about_argument(*this, name, [&] {
    x.library = known.of(object);
    x.is_builtin = x.library.is(known.builtin);
    if (object.type().is(nb::getattr(x.library, known.buffer_type)) && x.try_buffer(object)) return;
    x.read(x.library.attr(known.expose)(object, is_written));
  });
  if (is_written && x.is_read_only) refuse(PyExc_ValueError, std::string{name} + " is read-only");
  if (is_written && may_overlap_itself(x)) {
    refuse(PyExc_ValueError, std::string{name} + " is written, so its elements must not overlap");
  }
  return x;
}

array& call::take_target(const char* name, nb::handle object) {
  const nb::handle library = libraries::get().of(object);
  return take(name, object, !nb::cast<bool>(library.attr("is_immutable")));
}

array& call::leader() {
  if (leader_ != nullptr) return *leader_;
  const auto rank = [](const array& x) {
    return x.device >= 0 ? 3 : x.is_builtin ? 0 : x.dims.empty() ? 1 : 2;
  };
  const std::span<array> all = arrays();
  array& first = *std::ranges::max_element(all, {}, rank);
  for (const array& x : all) {
    if (&x == &first) continue;
    // Lists and numbers are sent wherever they are needed, if their bytes can be read there.
    if (rank(x) <= 1 && !x.is_written && operand{x, x.type, x.dims}.is_direct()) continue;
    if (x.device != first.device) refuse(PyExc_ValueError, place_of(x) + " but " + place_of(first));
    if (x.device >= 0 && !x.library.is(first.library)) {
      refuse(PyExc_TypeError, std::string{x.name} + " and " + first.name +
                                  " are of two libraries, each with its own streams; convert one");
    }
  }
  return *(leader_ = &first);
}

array& call::result(array* out, const shape& sizes, dtype type, const axes& like) {
  const array& first = leader();
  if (out != nullptr) {
    if (shape_of(out->dims) == sizes) return *out;
    refuse(PyExc_ValueError, "out has shape " + text_of(shape_of(out->dims)) +
                                 " but the result has " + text_of(sizes));
  }
  const libraries& known = libraries::get();
  array& made = arrays_[count_++];
  made.name = "the result";
  made.library = first.library;
  made.is_made = made.is_written = true;
  const nb::handle name = known.dtype_names[static_cast<int>(type)];
  if (sizes.empty()) {
    if (const nb::object types = nb::getattr(first.library, known.scalar_types); !types.is_none()) {
      scalar_type_ = types[name];
      static_cast<elements&>(made) = {scalar_, type};
      return made;
    }
  }
  about_argument(*this, made.name, [&] {
    const auto both = nb::borrow<nb::tuple>(
        first.library.attr(known.empty)(first.object, first.device, tuple_of(sizes), name,
                                        like.size() == sizes.size() ? order_of(like) : nb::none()));
    made.object = both[0];
    if (!PyLong_CheckExact(both[1].ptr())) return made.read(both[1]);
    static_cast<layout&>(made) = {{static_cast<char*>(PyLong_AsVoidPtr(both[1].ptr())), type},
                                  packed(sizes, about(type).bytes)};
    made.device = first.device;
  });
  return made;
}

void call::require_fit(array& x, dtype type, const array& of) const {
  // A large buffer is not worth converting. With int64, the values decide.
  if (holds(type, x.type) && x.type != dtype::int64 && !x.is_number()) return;
  const std::string target = std::string{of.name} + "'s " + about(type).name;
  if (x.is_builtin && size_of(x.dims) == 0) return void(x.change_type(type));
  if ((x.is_builtin || x.stays_on_host) && about(x.type).kind <= about(type).kind) {
    // As in NumPy, a Python number is rounded to the array's floating-point type.
    if (x.type == type || x.change_type(type) || (x.is_number() && is_floating(type))) return;
    refuse(PyExc_ValueError, x.name + (" has a value that " + target + " does not hold"));
  }
  if (holds(type, x.type)) return;
  refuse(PyExc_TypeError, std::string{x.name} + " is " + about(x.type).name + ", which " + target +
                              " does not hold; convert one of them");
}

axes call::broadcast_to(const array& x, const shape& sizes, const char* of) const {
  if (broadcast_shape(shape_of(x.dims), sizes) == sizes) return broadcast(x.dims, sizes);
  refuse(PyExc_ValueError, x.name + (" has shape " + text_of(shape_of(x.dims))) +
                               ", which does not broadcast to " + of + " " + text_of(sizes));
}

std::size_t call::axis_of(nb::handle number, const array& x) const {
  const Py_ssize_t given = PyNumber_AsSsize_t(number.ptr(), nullptr);
  if (PyErr_Occurred() != nullptr || PyBool_Check(number.ptr())) {
    PyErr_Clear();
    refuse(PyExc_TypeError, "axis needs an integer, not " + type_name_of(number));
  }
  // As in NumPy, one number passes for a vector.
  const auto count = std::max<Py_ssize_t>(static_cast<Py_ssize_t>(x.dims.size()), 1);
  if (given >= -count && given < count) return given < 0 ? given + count : given;
  refuse(axis_error(), "axis " + std::to_string(given) + " is out of range for " + x.name +
                           ", which has shape " + text_of(shape_of(x.dims)));
}

dtype call::index_type(std::int64_t length) {
  const bool is_short =
      length <= INT32_MAX && nb::cast<bool>(leader().library.attr("indexes_with_int32")());
  return is_short ? dtype::int32 : dtype::int64;
}

dtype call::result_type(nb::handle given, const array* out, dtype natural) const {
  if (given.is_none()) return out != nullptr ? out->type : natural;
  const std::string name = nb::str{libraries::get().module.attr("dtype_name")(given)}.c_str();
  const std::optional<dtype> type = dtype_named(name);
  if (!type) refuse(PyExc_TypeError, "dtype is " + name + ", which twinvec does not have");
  if (out == nullptr || out->type == *type) return *type;
  refuse(PyExc_TypeError, "dtype is " + name + " but out is " + about(out->type).name);
}

void call::run(detail::function_ref<void(worker&)> work) {
  const array& first = leader();
  place where{first.device};
  if (where.device >= 0) {
    const nb::object stream = first.library.attr(libraries::get().stream)(first.device);
    where.stream = stream_in(stream);
  }
  const impl backend = backend_for(where);
  const without_gil released;
  bool is_earlier = false;
  try {
    if (where.device >= 0 && backend == impl::cpu) return run_on_copies(where, work);
    worker worker{backend, where};
    if (worker.on_device()) {
      is_earlier = worker.has_failed() && !worker.state().is_capturing();
      if (is_earlier) worker.ctx().synchronize();
      for (array& x : arrays()) {
        if (x.device >= 0 || x.stays_on_host) continue;
        relocate(x, [&](const char* from, std::size_t bytes) {
          char* to = worker.allocate(static_cast<std::int64_t>(bytes));
          const std::vector<char> now(from, from + bytes);  // Pinned memory would be read later.
          detail::gpu::queue_upload(to, std::as_bytes(std::span{now}), worker.ctx().stream());
          return to;
        });
      }
    }
    work(worker);
    if (!worker.on_device() && worker.has_failed()) worker.ctx().synchronize();
  } catch (...) {
    rethrow_for_python(std::string{"twinvec."} + function_ +
                           (is_earlier ? ": in earlier work on this stream, " : ": "),
                       is_earlier ? "an array" : arrays_[0].name);
  }
}

void call::run_on_copies(const place& where, detail::function_ref<void(worker&)> work) {
  worker device{impl::raw, where};
  require_no_capture(device, "impl is 'cpu'");
  worker host{impl::cpu, {}};
  std::vector<std::pair<array*, layout>> written;
  for (array& x : arrays()) {
    if (x.device < 0) continue;
    if (x.is_written) written.emplace_back(&x, layout{{x.data, x.type}, x.dims});
    relocate(x, [&](char* from, std::size_t bytes) {
      char* to = host.allocate(static_cast<std::int64_t>(bytes));
      if (!x.is_made) device.read(to, from, bytes);
      return to;
    });
  }
  work(host);
  if (host.has_failed()) host.ctx().synchronize();
  for (const auto& [x, original] : written) {
    // Other streams may be writing the gaps between its elements.
    const auto bytes_of_elements =
        static_cast<std::size_t>(size_of(x->dims) * about(x->type).bytes);
    relocate(*x, [&](const char* from, std::size_t bytes) {
      char* to = bytes == bytes_of_elements ? extent_of(original).begin
                                            : device.allocate(static_cast<std::int64_t>(bytes));
      device.state().copy(to, from, bytes);
      return to;
    });
    if (x->data != original.data) device.convert({{x->data, x->type}, x->dims}, original);
  }
}

void call::require_no_capture(const worker& worker, const std::string& why) const {
  if (!worker.state().is_capturing()) return;
  refuse(PyExc_ValueError, why + ", so the call must wait, which it cannot do in a graph capture");
}

void call::require_exact(worker& worker, const array& x, dtype working) const {
  const bool is_unsigned = x.type == dtype::uint64;
  if (!is_unsigned && (x.type != dtype::int64 || !is_floating(working))) return;
  require_no_capture(worker, std::string{x.name} + " is " + about(x.type).name + " to be checked");
  const auto [least, greatest] = bounds_of(worker, x);
  const std::int64_t limit = is_floating(working) ? std::int64_t{1} << 53 : INT64_MAX;
  if (least >= (is_unsigned ? 0 : -limit) && greatest <= limit) return;
  refuse(PyExc_ValueError,
         x.name + std::string{is_floating(working)
                                  ? " has integers beyond 2**53, which float64 would round; "
                                    "subtract an offset, or convert it yourself"
                                  : " has integers beyond int64; convert it to float64"});
}

nb::object call::finish(const array& result) {
  if (!result.is_made) {
    result.library.attr("note_write")(result.object);
    return result.object;
  }
  if (scalar_type_.is_valid()) {
    const detail::default_float_mode mode;  // A subnormal float passes through a double.
    return scalar_type_(number_at(result));
  }
  if (!nb::cast<bool>(result.library.attr(libraries::get().finishes))) return result.object;
  const auto input = [&](std::size_t k) {
    return k < count_ && !arrays_[k].is_made ? nb::handle{arrays_[k].object} : nb::handle{Py_None};
  };
  return result.library.attr(libraries::get().finish)(result.object, input(0), input(1), input(2),
                                                      input(3));
}

void write(worker& worker, const layout& result, bool aside, const layout* start,
           detail::function_ref<void(const layout&)> work) {
  const layout apart = aside ? worker.allocate(shape_of(result.dims), result.type) : layout{};
  const layout& target = aside ? apart : result;
  if (start != nullptr && !are_same(*start, target)) worker.convert(*start, target);
  work(target);
  if (aside) worker.convert(apart, result);
}

}  // namespace twinvec::python
