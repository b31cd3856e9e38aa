// add, scale and axpy.

#include <twinvec/elementwise.hpp>

#include "call.hpp"

namespace twinvec::python {

namespace {

nb::object add(nb::handle x1, nb::handle x2, nb::handle out, nb::handle backend) {
  call call{"add", backend};
  array& x = call.take("x1", x1);
  array& y = call.take("x2", x2);
  array* given = call.take_out(out);
  std::optional<shape> sizes = broadcast_shape(shape_of(x.dims), shape_of(y.dims));
  if (!sizes) {
    call.refuse(PyExc_ValueError, "x1 has shape " + text_of(shape_of(x.dims)) + " and x2 has " +
                                      text_of(shape_of(y.dims)) + ", which do not broadcast");
  }
  if (given != nullptr) sizes = broadcast_shape(*sizes, shape_of(given->dims)).value_or(*sizes);
  const dtype common = x.is_number() == y.is_number() ? promoted(x.type, y.type)
                       : x.is_number()                ? promoted_with_number(y.type, x.type)
                                                      : promoted_with_number(x.type, y.type);
  const dtype type = call.result_type(nb::none(), given, widened(common));
  const array& result =
      call.result(given, *sizes, type, (x.dims.size() < y.dims.size() ? y : x).dims);
  call.require_fit(x, type, result);
  call.require_fit(y, type, result);
  call.run([&](worker& worker) {
    const dtype working = about(type).working;
    if (is_floating(type)) {
      call.require_exact(worker, x, type);
      call.require_exact(worker, y, type);
    }
    write(worker, result, disturbs(result, x) || disturbs(result, y), nullptr,
          [&](const layout& z) {
            operand all[] = {{x, working, broadcast(x.dims, *sizes)},
                             {y, working, broadcast(y.dims, *sizes)},
                             {z, working, z.dims, {}, use::written}};
            for_each_batch(worker, all, [&](std::span<const row_batch> batch) {
              detail::add(worker.ctx(), batch[0].heads(), batch[1].heads(), batch[2].heads());
            });
          });
  });
  return call.finish(result);
}

/// The `a` of scale and axpy: a number, or one element in device memory, which is read in the order
/// of the stream.
class coefficient {
 public:
  /// `type` is that in which the target is worked on.
  coefficient(const call& call, array& a, dtype type, const array& target) : a_{a} {
    if (size_of(a.dims) != 1) {
      call.refuse(PyExc_ValueError,
                  "a has shape " + text_of(shape_of(a.dims)) + " but must be one number");
    }
    a.dims.clear();
    a.stays_on_host = a.device < 0;
    call.require_fit(a, type, target);
    type_ = about(type).working;
  }

  detail::any_view view(worker& worker, const layout& target) {
    if (a_.stays_on_host) return number_.emplace(a_, type_).view();
    if (!may_overlap(a_, target)) return as_vector(worker, a_, type_);
    const layout copy = worker.allocate({}, type_);
    worker.convert(a_, copy);
    return worker.view(copy.data, type_);
  }

 private:
  array& a_;
  dtype type_;
  std::optional<host_number> number_;
};

/// Where an update of `target` goes: to `out`, to the target, or for an immutable one to a new
/// array.
array& updated(call& call, array& target, nb::handle out) {
  if (target.is_written) return target;
  array& result = call.result(call.take_out(out), shape_of(target.dims), target.type);
  call.require_fit(target, result.type, result);
  return result;
}

array& take_target(call& call, const char* name, nb::handle object, nb::handle out) {
  return out.is_none() ? call.take_target(name, object) : call.take(name, object);
}

nb::object scale(nb::handle factor, nb::handle target, nb::handle out, nb::handle backend) {
  call call{"scale", backend};
  array& x = take_target(call, "x", target, out);
  array& given = call.take("a", factor);
  const array& result = updated(call, x, out);
  // A real factor scales the parts, so an infinite one makes no NaN of the other.
  const dtype type = widened(is_complex(given.type) ? result.type : part_type(result.type));
  coefficient a{call, given, type, result};
  call.run([&](worker& worker) {
    if (is_floating(type)) call.require_exact(worker, x, type);
    const detail::any_view number = a.view(worker, result);
    write(worker, result, disturbs(result, x), &x, [&](const layout& y) {
      operand all[] = {{y, about(y.type).working, y.dims, {}, use::updated}};
      for_each_batch(worker, all, [&](std::span<const row_batch> batch) {
        detail::scale(worker.ctx(), number, batch[0].heads());
      });
    });
  });
  return call.finish(result);
}

nb::object axpy(nb::handle factor, nb::handle terms, nb::handle target, nb::handle out,
                nb::handle backend) {
  call call{"axpy", backend};
  array& y = take_target(call, "y", target, out);
  array& x = call.take("x", terms);
  array& given = call.take("a", factor);
  const array& result = updated(call, y, out);
  call.require_fit(x, result.type, result);
  const axes stretched = call.broadcast_to(x, shape_of(y.dims), "y's");
  coefficient a{call, given, widened(result.type), result};
  call.run([&](worker& worker) {
    const dtype working = about(result.type).working;
    if (is_floating(working)) {
      call.require_exact(worker, x, working);
      call.require_exact(worker, y, working);
    }
    const detail::any_view number = a.view(worker, result);
    const bool aside = are_same(result, y) ? disturbs(result, x)
                                           : may_overlap(result, x) || may_overlap(result, y);
    write(worker, result, aside, &y, [&](const layout& z) {
      operand both[] = {{x, working, stretched}, {z, working, z.dims, {}, use::updated}};
      for_each_batch(worker, both, [&](std::span<const row_batch> batch) {
        detail::axpy(worker.ctx(), number, batch[0].heads(), batch[1].heads());
      });
    });
  });
  return call.finish(result);
}

}  // namespace

void bind_elementwise(nb::module_& module) {
  define(module, "add", add);
  define(module, "scale", scale);
  define(module, "axpy", axpy);
}

}  // namespace twinvec::python
