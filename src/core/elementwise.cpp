#include <twinvec/elementwise.hpp>

#include "core/dispatch.hpp"
#include "core/overlap.hpp"

namespace twinvec::detail {

namespace {

template <template <class> class Op>
void binary(context& ctx, const char* function, const any_view& x, const any_view& y,
            const any_view& z) {
  call request{ctx, function};
  request.bind({{"x", x}, {"y", y}}, {{"z", z}});
  with_type<numbers>(x.type, [&]<class T>() { map(request, Op<T>{}); });
}

}  // namespace

void add(context& ctx, const any_view& x, const any_view& y, const any_view& z) {
  binary<add_op>(ctx, "add", x, y, z);
}

void subtract(context& ctx, const any_view& x, const any_view& y, const any_view& z) {
  binary<subtract_op>(ctx, "subtract", x, y, z);
}

void multiply(context& ctx, const any_view& x, const any_view& y, const any_view& z) {
  binary<multiply_op>(ctx, "multiply", x, y, z);
}

void scale(context& ctx, const any_view& a, const any_view& x) {
  call request{ctx, "scale"};
  request.bind({{"x", x}}, {{"x", x}});
  with_type<numbers>(x.type, [&]<class T>() {
    if ((a.type & complexes) != 0) {
      map(request, scale_op<T>{{}, request.coefficient<scalar_of<T>>("a", a)});
    } else {
      map(request, scale_parts_op<T>{{}, request.coefficient<real_of<T>>("a", a)});
    }
  });
}

void axpy(context& ctx, const any_view& a, const any_view& x, const any_view& y) {
  call request{ctx, "axpy"};
  request.bind({{"x", x}, {"y", y}}, {{"y", y}});
  with_type<numbers>(x.type, [&]<class T>() {
    map(request, axpy_op<T>{{}, request.coefficient<scalar_of<T>>("a", a)});
  });
}

void axpby(context& ctx, const any_view& a, const any_view& x, const any_view& b,
           const any_view& y) {
  call request{ctx, "axpby"};
  request.bind({{"x", x}, {"y", y}}, {{"y", y}});
  with_type<numbers>(x.type, [&]<class T>() {
    const axpby_op<T> op{
        {}, request.coefficient<scalar_of<T>>("a", a), request.coefficient<scalar_of<T>>("b", b)};
    if (op.b.pointer != nullptr || !is_zero(op.b.value)) return map(request, op);
    request.bind({{"x", x}}, {{"y", y}});  // Saves reading y.
    map(request, scale_op<T>{{}, op.a});
  });
}

void fill(context& ctx, const any_view& a, const any_view& x) {
  call request{ctx, "fill"};
  request.bind({}, {{"x", x}});
  with_type<numbers>(x.type, [&]<class T>() {
    map(request, fill_op<T>{request.coefficient<scalar_of<T>>("a", a)});
  });
}

void copy(context& ctx, const any_view& x, const any_view& y) {
  call request{ctx, "copy"};
  request.bind({{"x", x}}, {{"y", y}});
  const argument& from = request.arguments()[0];
  const argument& to = request.arguments()[1];
  if (from.staged != to.staged && from.view.stride == 1 && to.view.stride == 1) {
    request.state().refuse_capture("copy");
    // One copy between host and device needs no staging.
    return request.state().copy(y.pointer, x.pointer, x.size * x.element_bytes);
  }
  with_type<numbers>(x.type, [&]<class T>() { map(request, copy_op<T>{}); });
}

void swap(context& ctx, const any_view& x, const any_view& y) {
  call request{ctx, "swap"};
  if (are_same(x, y)) return request.bind({}, {{"x", x}});
  request.bind({{"x", x}, {"y", y}}, {{"x", x}, {"y", y}});
  with_type<numbers>(x.type, [&]<class T>() { map(request, swap_op<T>{}); });
}

}  // namespace twinvec::detail
