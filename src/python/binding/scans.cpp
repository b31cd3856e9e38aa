// cumsum.

#include <twinvec/scan.hpp>

#include "call.hpp"

namespace twinvec::python {

namespace {

operand rows_along(const layout& x, std::size_t along, dtype working, use how) {
  operand rows{x, working, x.dims, {x.dims[along]}, how};
  rows.outer.erase(rows.outer.begin() + static_cast<std::ptrdiff_t>(along));
  return rows;
}

/// y is a vector if x is to be flattened.
void scan(worker& worker, const layout& x, const layout& y, std::size_t along) {
  const dtype sums = about(y.type).working;
  const dtype own = about(x.type).working;
  const bool flattens = x.dims.size() != y.dims.size();
  const dtype terms = about(sum_type(own)).working == sums ? own : sums;
  operand both[] = {
      flattens ? operand{x, terms, {}, merged(x.dims)} : rows_along(x, along, terms, use::read),
      rows_along(y, along, sums, use::written)};
  if (!both[0].is_direct() && !are_same(x, y)) {  // y is buffer enough.
    worker.convert(x, {y, flattens ? packed(shape_of(x.dims), y.dims[0].stride) : y.dims});
    both[0] = rows_along(y, along, sums, use::read);
  }
  for_each_batch(worker, both, [&](std::span<const row_batch> batch) {
    detail::inclusive_scan(worker.ctx(), batch[0].rows(), batch[1].rows());
  });
}

nb::object cumsum(nb::handle a, nb::handle axis, nb::handle type, nb::handle out,
                  nb::handle backend) {
  call call{"cumsum", backend};
  array& x = call.take("a", a);
  array* given = call.take_out(out);
  const dtype wanted = call.result_type(type, given, sum_type(x.type));
  if (wanted != sum_type(wanted) || !holds(wanted, x.type) ||
      is_complex(wanted) != is_complex(x.type)) {
    call.refuse(PyExc_TypeError, std::string{type.is_none() ? "out" : "dtype"} + " is " +
                                     about(wanted).name + ", but a is " + about(x.type).name +
                                     " and gives " + about(sum_type(x.type)).name);
  }
  if (x.dims.empty()) x.dims = {{1, 0}};
  const std::size_t along = axis.is_none() ? 0 : call.axis_of(axis, x);
  const shape sizes = axis.is_none() ? shape{size_of(x.dims)} : shape_of(x.dims);
  const array& result = call.result(given, sizes, wanted, x.dims);
  if (size_of(x.dims) == 0) return call.finish(result);
  call.run([&](worker& worker) {
    call.require_exact(worker, x, wanted);
    write(worker, result, disturbs(result, x), nullptr, [&](const layout& y) {
      if (!is_complex(wanted)) return scan(worker, x, y, along);
      for (const int which : {0, 1}) {
        scan(worker, {part_of(x, which), x.dims}, {part_of(y, which), y.dims}, along);
      }
    });
  });
  return call.finish(result);
}

}  // namespace

void bind_scans(nb::module_& module) { define(module, "cumsum", cumsum); }

}  // namespace twinvec::python
