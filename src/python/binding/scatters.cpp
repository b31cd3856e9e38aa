// scatter_add and bincount.

#include <twinvec/scatter.hpp>

#include "call.hpp"
#include "strided/reduce.hpp"

namespace twinvec::python {

namespace {

void require_integers(const call& call, const array& index, bool takes_bool) {
  const kind given = about(index.type).kind;
  // An empty list has no type of its own.
  if (given == kind::integer || (given == kind::boolean && takes_bool) ||
      size_of(index.dims) == 0) {
    return;
  }
  call.refuse(PyExc_TypeError,
              std::string{index.name} + " is " + about(index.type).name + " but needs integers");
}

/// x has the axes of `index`, and then those of the table but the first. Each position along those
/// is a scatter of its own, so they are the outer axes here.
void scatter(worker& worker, const layout& index, const layout& x, const layout& table) {
  if (size_of(index.dims) == 0) return;
  const detail::any_view positions = as_vector(worker, index, about(index.type).working);
  const auto split = x.dims.begin() + static_cast<std::ptrdiff_t>(index.dims.size());
  const dtype own = about(x.type).working;
  const bool library_widens =
      (detail::bin_types(about(own).element) & about(table.type).element) != 0;
  operand both[] = {{x,
                     library_widens ? own : table.type,
                     {split, x.dims.end()},
                     merged({x.dims.begin(), split})},
                    {table,
                     table.type,
                     {table.dims.begin() + 1, table.dims.end()},
                     {table.dims[0]},
                     use::updated}};
  for_each_batch(worker, both, [&](std::span<const row_batch> batch) {
    const auto rows = [](const row_batch& columns) {
      return columns.count == 1 ? detail::any_batch{columns.first} : columns.transposed();
    };
    detail::scatter_add(worker.ctx(), positions, rows(batch[0]), rows(batch[1]));
  });
}

nb::object scatter_add(nb::handle target, nb::handle positions, nb::handle terms,
                       nb::handle backend) {
  call call{"scatter_add", backend};
  if (nb::isinstance<nb::tuple>(positions)) {
    call.refuse(PyExc_TypeError,
                "index is a tuple, which NumPy would spread over the axes; "
                "use a list or an array of rows, or flatten the table");
  }
  array& table = call.take_target("table", target);
  const array& index = call.take("index", positions);
  array& x = call.take("rows", terms);
  if (table.dims.empty()) call.refuse(PyExc_ValueError, "table needs at least one axis");
  if (about(table.type).working != table.type || is_short(table.type)) {
    call.refuse(PyExc_TypeError, std::string{"table is "} + about(table.type).name + "; use " +
                                     (is_short(table.type) ? "float32" : "int32 or int64"));
  }
  require_integers(call, index, false);
  call.require_fit(x, table.type, table);
  shape sizes = shape_of(index.dims);
  for (std::size_t k = 1; k < table.dims.size(); ++k) sizes.push_back(table.dims[k].size);
  const axes stretched = call.broadcast_to(x, sizes, "a row of table for each index,");
  const array& result =
      table.is_written ? table : call.result(nullptr, shape_of(table.dims), table.type);
  call.run([&](worker& worker) {
    call.require_exact(worker, x, table.type);
    const bool aside = may_overlap(result, x) || may_overlap(result, index);
    write(worker, result, aside, &table, [&](const layout& y) {
      if (!is_complex(y.type)) return scatter(worker, index, {x, stretched}, y);
      for (int which = 0; which < (is_complex(x.type) ? 2 : 1); ++which) {
        scatter(worker, index, {part_of(x, which), stretched}, {part_of(y, which), y.dims});
      }
    });
  });
  return call.finish(result);
}

/// `weights` is 1 to count; `length` is negative to take that from x.
nb::object bincount(nb::handle positions, nb::handle weights, bool counts, std::int64_t minlength,
                    std::int64_t length, nb::handle backend) {
  if (length < 0) {
    call call{"bincount", backend};
    const array& index = call.take("x", positions);
    require_integers(call, index, true);
    integer_bounds found{};
    call.run([&](worker& worker) {
      call.require_no_capture(worker, "length is not given");
      found = bounds_of(worker, index);
    });
    if (found.least < 0) call.refuse(PyExc_ValueError, "x has an element below 0 or beyond int64");
    length = size_of(index.dims) == 0 ? 0 : std::min(found.greatest, INT64_MAX - 1) + 1;
    length = std::max(length, minlength);
  }
  call call{"bincount", backend};
  const array& index = call.take("x", positions);
  const array& x = call.take("weights", weights);
  require_integers(call, index, true);
  if (index.dims.size() != 1) {
    call.refuse(PyExc_ValueError,
                "x has shape " + text_of(shape_of(index.dims)) + " but needs one axis");
  }
  if (!counts && shape_of(x.dims) != shape_of(index.dims)) {
    call.refuse(PyExc_ValueError, "weights has shape " + text_of(shape_of(x.dims)) + " but x has " +
                                      text_of(shape_of(index.dims)));
  }
  if (is_complex(x.type)) call.refuse(PyExc_TypeError, "weights is complex; use scatter_add");
  const dtype type = counts ? dtype::int64 : is_short(x.type) ? dtype::float32 : dtype::float64;
  const array& result = call.result(nullptr, {length}, type);
  call.run([&](worker& worker) {
    call.require_exact(worker, x, type);
    fill(worker, result, 0);
    scatter(worker, index, {x, broadcast(x.dims, shape_of(index.dims))}, result);
  });
  return call.finish(result);
}

}  // namespace

void bind_scatters(nb::module_& module) {
  define(module, "scatter_add", scatter_add);
  define(module, "bincount", bincount);
}

}  // namespace twinvec::python
