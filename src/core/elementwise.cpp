#include <twinvec/elementwise.hpp>

#include "core/dispatch.hpp"
#include "core/overlap.hpp"

namespace twinvec::detail {

namespace {

template <template <class> class Op>
void binary(context& ctx, const char* function, const any_view& x, const any_view& y,
            const any_view& z) {
  call on{ctx, function};
  on.bind({{"x", x}, {"y", y}}, {{"z", z}});
  with_type<numbers>(x.type, [&]<class T>() { map(on, Op<T>{}); });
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
  call on{ctx, "scale"};
  on.bind({{"x", x}}, {{"x", x}});
  with_type<numbers>(x.type, [&]<class T>() {
    if ((a.type & complexes) != 0) {
      map(on, scale_op<T>{{}, on.coefficient<scalar_of<T>>("a", a)});
    } else {
      map(on, scale_parts_op<T>{{}, on.coefficient<real_of<T>>("a", a)});
    }
  });
}

void axpy(context& ctx, const any_view& a, const any_view& x, const any_view& y) {
  call on{ctx, "axpy"};
  on.bind({{"x", x}, {"y", y}}, {{"y", y}});
  with_type<numbers>(
      x.type, [&]<class T>() { map(on, axpy_op<T>{{}, on.coefficient<scalar_of<T>>("a", a)}); });
}

void axpby(context& ctx, const any_view& a, const any_view& x, const any_view& b,
           const any_view& y) {
  call on{ctx, "axpby"};
  on.bind({{"x", x}, {"y", y}}, {{"y", y}});
  with_type<numbers>(x.type, [&]<class T>() {
    const axpby_op<T> op{
        {}, on.coefficient<scalar_of<T>>("a", a), on.coefficient<scalar_of<T>>("b", b)};
    if (op.b.pointer != nullptr || !is_zero(op.b.value)) return map(on, op);
    on.bind({{"x", x}}, {{"y", y}});  // Saves reading y.
    map(on, scale_op<T>{{}, op.a});
  });
}

void fill(context& ctx, const any_view& a, const any_view& x) {
  call on{ctx, "fill"};
  on.bind({}, {{"x", x}});
  with_type<numbers>(x.type,
                     [&]<class T>() { map(on, fill_op<T>{on.coefficient<scalar_of<T>>("a", a)}); });
}

void copy(context& ctx, const any_view& x, const any_view& y) {
  call on{ctx, "copy"};
  on.bind({{"x", x}}, {{"y", y}});
  const argument& from = on.arguments()[0];
  const argument& to = on.arguments()[1];
  if (from.staged != to.staged && from.view.stride == 1 && to.view.stride == 1) {
    on.state().refuse_capture("copy");
    return on.state().copy(y.pointer, x.pointer, x.size * x.element_bytes);  // Needs no staging.
  }
  with_type<numbers>(x.type, [&]<class T>() { map(on, copy_op<T>{}); });
}

void swap(context& ctx, const any_view& x, const any_view& y) {
  call on{ctx, "swap"};
  if (are_same(x, y)) return on.bind({}, {{"x", x}});
  on.bind({{"x", x}, {"y", y}}, {{"x", x}, {"y", y}});
  with_type<numbers>(x.type, [&]<class T>() { map(on, swap_op<T>{}); });
}

}  // namespace twinvec::detail
