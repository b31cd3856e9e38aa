// sum, mean, var, std, norm and the extrema.

#include <algorithm>
#include <cmath>
#include <utility>

#include "call.hpp"
#include "strided/reduce.hpp"

namespace twinvec::python {

namespace {

struct function {
  const char* name;
  reduction how;
  const char* input = "a";
  bool of_magnitudes = false;
  const char* known_as = name;
};

constexpr function functions[] = {{"sum", {formula::sum}},
                                  {"mean", {formula::mean}},
                                  {"var", {formula::variance}},
                                  {"std", {formula::stddev}},
                                  {"min", {formula::least}},
                                  {"max", {formula::greatest}},
                                  {"argmin", {formula::least, true}},
                                  {"argmax", {formula::greatest, true}},
                                  {"nansum", {formula::sum, false, true}},
                                  {"nanmean", {formula::mean, false, true}},
                                  {"nanvar", {formula::variance, false, true}},
                                  {"nanstd", {formula::stddev, false, true}},
                                  {"nanmin", {formula::least, false, true}},
                                  {"nanmax", {formula::greatest, false, true}},
                                  {"nanargmin", {formula::least, true, true}},
                                  {"nanargmax", {formula::greatest, true, true}},
                                  {"norm", {formula::root}, "x"},
                                  {"norm_1", {formula::sum}, "x", true, "norm"},
                                  {"norm_inf", {formula::greatest}, "x", true, "norm"}};

std::int64_t ddof_of(const call& call, nb::handle given) {
  constexpr double beyond_any_size = 0x1p62;
  double ddof = 0;
  if (!nb::try_cast(given, ddof)) {
    call.refuse(PyExc_TypeError, "ddof needs an integer, not " + type_name_of(given));
  }
  if (ddof >= 0 && ddof == std::floor(ddof)) {
    return static_cast<std::int64_t>(std::min(ddof, beyond_any_size));
  }
  call.refuse(PyExc_ValueError,
              std::string{"ddof is "} + nb::repr(given).c_str() + "; use a whole number from 0 up");
}

/// Whether each axis of x is reduced.
std::vector<bool> reduced_axes(const call& call, nb::handle axis, const array& x, bool takes_many) {
  std::vector<bool> reduced(std::max<std::size_t>(x.dims.size(), 1), axis.is_none());
  if (takes_many && (nb::isinstance<nb::tuple>(axis) || nb::isinstance<nb::list>(axis))) {
    for (const nb::handle one : axis) {
      const std::size_t k = call.axis_of(one, x);
      if (reduced[k]) call.refuse(PyExc_ValueError, "axis has " + std::to_string(k) + " twice");
      reduced[k] = true;
    }
  } else if (!axis.is_none()) {
    reduced[call.axis_of(axis, x)] = true;
  }
  return reduced;
}

dtype natural_type(const function& f, dtype x) {
  if (f.how.gives_index) return dtype::int64;
  if (f.of_magnitudes || f.how.what == formula::root) return part_type(mean_type(x));
  if (f.how.is_extremum()) return widened(x);
  return f.how.what == formula::sum ? sum_type(x) : mean_type(x);
}

/// The type in which the library reduces x to `result`, or nothing if it cannot do so exactly.
std::optional<dtype> working_type(const function& f, dtype x, dtype result) {
  const reduction& how = f.how;
  const dtype own = about(x).working;
  if (result == natural_type(f, x)) {
    const bool needs_floats = f.of_magnitudes || how.what == formula::root || is_centered(how.what);
    return needs_floats && !is_floating(x) ? dtype::float64 : own;
  }
  if (how.gives_index || !holds(result, x) || is_complex(result) != is_complex(x)) return {};
  if (how.is_extremum()) return own;
  if (result != sum_type(result) || (how.what != formula::sum && !is_floating(result))) return {};
  const bool library_widens = how.what == formula::sum && is_floating(x) == is_floating(result);
  return library_widens ? own : result;
}

nb::object reduce_array(const function& f, nb::handle a, nb::handle axis, nb::handle type,
                        nb::handle out, nb::handle keepdims, nb::handle ddof, nb::handle backend) {
  call call{f.known_as, backend};
  const array& x = call.take(f.input, a);
  array* given = call.take_out(out);
  reduction how = f.how;
  how.skips_nan = how.skips_nan && is_floating(x.type);
  if (is_centered(how.what)) how.ddof = ddof_of(call, ddof);
  const bool takes_complex =
      !f.of_magnitudes && (how.what == formula::sum || how.what == formula::root ||
                           (how.what == formula::mean && !how.skips_nan));
  if (is_complex(x.type) && !takes_complex) {
    call.refuse(PyExc_TypeError, x.name + std::string{" is complex; take its real and imag parts"});
  }
  const dtype natural = natural_type(f, x.type);
  const dtype wanted = call.result_type(type, given, natural);
  const std::optional<dtype> working = working_type(f, x.type, wanted);
  if (!working) {
    call.refuse(PyExc_TypeError, std::string{type.is_none() ? "out" : "dtype"} + " is " +
                                     about(wanted).name + ", but " + x.name + " is " +
                                     about(x.type).name + " and gives " + about(natural).name);
  }

  const std::vector<bool> reduced = reduced_axes(call, axis, x, !how.gives_index);
  const bool keeps = static_cast<bool>(nb::bool_{keepdims});
  operand rows{{}, *working, {}};
  shape sizes;
  for (std::size_t k = 0; k < x.dims.size(); ++k) {
    (reduced[k] ? rows.inner : rows.outer).push_back(x.dims[k]);
    if (!reduced[k] || keeps) sizes.push_back(reduced[k] ? 1 : x.dims[k].size);
    if (reduced[k] && keeps) rows.outer.push_back({1, 0});
  }
  if (how.is_extremum() && size_of(rows.inner) == 0) {
    call.refuse(PyExc_ValueError,
                x.name + std::string{" is empty along axis, so it has no extremum"});
  }

  const dtype made =
      how.gives_index && given == nullptr ? call.index_type(size_of(rows.inner)) : wanted;
  const array& result = call.result(given, sizes, made, rows.outer);
  call.run([&](worker& worker) {
    call.require_exact(worker, x, how.is_extremum() ? wanted : *working);
    rows.at = x;
    if (f.of_magnitudes) rows.at.twists |= magnitudes;
    const bool may_find_none = how.gives_index && how.skips_nan && !worker.on_device();
    const bool aside = given != nullptr && (may_find_none || may_overlap(result, x));
    write(worker, result, aside, nullptr, [&](const layout& target) {
      reduce(worker, how, std::move(rows), target);
      if (may_find_none && bounds_of(worker, target).least < 0) {
        call.refuse(PyExc_ValueError, "a has only NaNs along axis, so it has no extremum");
      }
    });
  });
  return call.finish(result);
}

template <std::size_t K>
nb::object reduce_with(nb::handle a, nb::handle axis, nb::handle type, nb::handle out,
                       nb::handle keepdims, nb::handle ddof, nb::handle backend) {
  return reduce_array(functions[K], a, axis, type, out, keepdims, ddof, backend);
}

}  // namespace

void bind_reductions(nb::module_& module) {
  [&]<std::size_t... K>(std::index_sequence<K...>) {
    (define(module, functions[K].name, reduce_with<K>), ...);
  }(std::make_index_sequence<std::size(functions)>{});
}

}  // namespace twinvec::python
