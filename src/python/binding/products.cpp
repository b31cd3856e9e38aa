// dot, vecdot and matvec.

#include <utility>

#include <twinvec/matvec.hpp>
#include <twinvec/sums.hpp>

#include "call.hpp"

namespace twinvec::python {

namespace {

/// One side of a product: the axis that is summed over, and the others.
struct factor {
  array& source;
  axes outer = source.dims;
  axis inner{1, 0};

  void sum_over(std::size_t k) {
    inner = outer[k];
    outer.erase(outer.begin() + static_cast<std::ptrdiff_t>(k));
  }
};

std::string shapes_of(const array& a, const array& b) {
  return a.name + (" has shape " + text_of(shape_of(a.dims))) + " and " + b.name + " has " +
         text_of(shape_of(b.dims));
}

void require_dimensions(const call& call, const array& x, std::size_t least) {
  if (x.dims.size() >= least) return;
  call.refuse(PyExc_ValueError, x.name + (" has shape " + text_of(shape_of(x.dims))) +
                                    ", but needs " + std::to_string(least) + " or more axes");
}

/// The result's type, for factors that promote to `common`.
dtype product_type(const call& call, const array* out, dtype common) {
  const dtype natural = sum_type(common);
  const dtype wanted = call.result_type(nb::none(), out, natural);
  const bool is_wider = is_floating(natural) && holds(wanted, natural);
  if (wanted == natural || (is_wider && is_complex(wanted) == is_complex(natural))) return wanted;
  call.refuse(PyExc_TypeError, std::string{"out is "} + about(wanted).name + " but the result is " +
                                   about(natural).name);
}

/// The outer axes of the factors are broadcast against each other.
nb::object multiply(call& call, const factor& a, const factor& b, nb::handle out, bool conjugates) {
  array* given = call.take_out(out);
  const std::optional<shape> sizes = broadcast_shape(shape_of(a.outer), shape_of(b.outer));
  if (!sizes || a.inner.size != b.inner.size) {
    call.refuse(PyExc_ValueError, shapes_of(a.source, b.source) + ", which do not match");
  }
  const dtype common = promoted(a.source.type, b.source.type);
  const dtype working = about(common).working;
  const array& result = call.result(given, *sizes, product_type(call, given, common));
  call.run([&](worker& worker) {
    call.require_exact(worker, a.source, working);
    call.require_exact(worker, b.source, working);
    const bool aside = may_overlap(result, a.source) || may_overlap(result, b.source);
    write(worker, result, aside, nullptr, [&](const layout& target) {
      if (a.inner.size == 0) return fill(worker, target, 0);
      operand all[] = {{a.source, working, broadcast(a.outer, *sizes), {a.inner}},
                       {b.source, working, broadcast(b.outer, *sizes), {b.inner}},
                       {target, about(target.type).working, target.dims, {}, use::written}};
      for_each_batch(worker, all, [&](std::span<const row_batch> batch) {
        // The library is fastest with the repeated row as its second factor.
        const bool conjugate = conjugates && is_complex(working);
        const std::size_t first = batch[0].step == 0 && !conjugate ? 1 : 0;
        (conjugate ? detail::dotc : detail::dot)(worker.ctx(), batch[first].rows(),
                                                 batch[1 - first].rows(), {batch[2].heads()});
      });
    });
  });
  return call.finish(result);
}

nb::object dot(nb::handle first, nb::handle second, nb::handle out, nb::handle backend) {
  call call{"dot", backend};
  factor a{call.take("a", first)};
  factor b{call.take("b", second)};
  if (!a.outer.empty() && !b.outer.empty()) {
    a.sum_over(a.outer.size() - 1);
    b.sum_over(b.outer.size() - std::min<std::size_t>(b.outer.size(), 2));
    a.outer.insert(a.outer.end(), b.outer.size(), {1, 0});
  }
  return multiply(call, a, b, out, false);
}

nb::object vecdot(nb::handle x1, nb::handle x2, nb::handle out, nb::handle axis,
                  nb::handle backend) {
  call call{"vecdot", backend};
  factor a{call.take("x1", x1)};
  factor b{call.take("x2", x2)};
  require_dimensions(call, a.source, 1);
  require_dimensions(call, b.source, 1);
  a.sum_over(call.axis_of(axis, a.source));
  b.sum_over(call.axis_of(axis, b.source));
  return multiply(call, a, b, out, true);
}

nb::object matvec(nb::handle x1, nb::handle x2, nb::handle out, nb::handle backend) {
  call call{"matvec", backend};
  factor a{call.take("x1", x1)};
  factor b{call.take("x2", x2)};
  require_dimensions(call, a.source, 2);
  require_dimensions(call, b.source, 1);
  a.sum_over(a.outer.size() - 1);
  b.sum_over(b.outer.size() - 1);
  b.outer.push_back({1, 0});
  return multiply(call, a, b, out, false);
}

/// `matrix` is a `Compressed` of twinvec/_libraries.
nb::object sparse_matvec(nb::handle matrix, nb::handle x2, nb::handle out, nb::handle backend) {
  call call{"matvec", backend};
  const array& x = call.take("x2", x2);
  const array& values = call.take("x1", matrix.attr("values"));
  const array& offsets = call.take("x1", matrix.attr("offsets"));
  const array& indices = call.take("x1", matrix.attr("indices"));
  array* given = call.take_out(out);
  const auto rows = nb::cast<std::int64_t>(matrix.attr("rows"));
  const auto columns = nb::cast<std::int64_t>(matrix.attr("columns"));
  const bool by_columns = nb::cast<bool>(matrix.attr("by_columns"));
  if (x.dims.empty() || x.dims.back().size != columns) {
    call.refuse(PyExc_ValueError, "x1 has shape " + text_of({rows, columns}) + " and x2 has " +
                                      text_of(shape_of(x.dims)) + ", which do not match");
  }
  const dtype common = mean_type(promoted(values.type, x.type));
  if (is_complex(common)) {
    call.refuse(PyExc_TypeError, std::string{is_complex(x.type) ? "x2" : "x1"} +
                                     " is complex, which a sparse product does not take");
  }
  const dtype type = product_type(call, given, common);
  shape sizes = shape_of(x.dims);
  sizes.back() = rows;
  const array& result = call.result(given, sizes, type);
  call.run([&](worker& worker) {
    call.require_exact(worker, values, type);
    call.require_exact(worker, x, type);
    const detail::any_csr a{static_cast<std::size_t>(by_columns ? columns : rows),
                            static_cast<std::size_t>(by_columns ? rows : columns),
                            as_vector(worker, offsets, about(offsets.type).working),
                            as_vector(worker, indices, about(indices.type).working),
                            as_vector(worker, values, type),
                            by_columns};
    // On the host a bad index is found only as the rows are written.
    const bool aside = given != nullptr && (!worker.on_device() || may_overlap(result, x) ||
                                            may_overlap(result, values));
    write(worker, result, aside, nullptr, [&](const layout& y) {
      if (rows == 0 || columns == 0) return fill(worker, y, 0);
      operand both[] = {
          {x, type, {x.dims.begin(), x.dims.end() - 1}, {x.dims.back()}},
          {y, type, {y.dims.begin(), y.dims.end() - 1}, {y.dims.back()}, use::written}};
      for_each_batch(worker, both, [&](std::span<const row_batch> batch) {
        for (std::size_t k = 0; k < batch[0].count; ++k) {
          detail::matvec(worker.ctx(), detail::update::assign, a, batch[0].row(k), batch[1].row(k));
        }
      });
    });
  });
  return call.finish(result);
}

}  // namespace

void bind_products(nb::module_& module) {
  define(module, "dot", dot);
  define(module, "vecdot", vecdot);
  define(module, "matvec", matvec);
  define(module, "sparse_matvec", sparse_matvec);
}

}  // namespace twinvec::python
