#include <twinvec/rotations.hpp>

#include "core/dispatch.hpp"

namespace twinvec::detail {

namespace {

/// The flag and the four entries of a modified rotation.
constexpr std::size_t param_size = 5;

}  // namespace

void rot(context& ctx, const any_view& x, const any_view& y, const any_view& c, const any_view& s) {
  call request{ctx, "rot"};
  request.bind({{"x", x}, {"y", y}}, {{"x", x}, {"y", y}});
  with_type<floating>(x.type, [&]<class T>() {
    map(request,
        rot_op<T>{
            {}, request.coefficient<real_of<T>>("c", c), request.coefficient<real_of<T>>("s", s)});
  });
}

void rotm(context& ctx, const any_view& x, const any_view& y, const any_view& param) {
  call request{ctx, "rotm"};
  request.bind({{"x", x}, {"y", y}}, {{"x", x}, {"y", y}});
  const argument given = request.parameter({"param", param}, param_size);
  with_type<float_or_double>(x.type, [&]<class T>() {
    const auto at = [&](int k) { return call::scalar_at<T>(given, k); };
    const rotm_op<T> op{{}, at(0), at(1), at(2), at(3), at(4)};
    const T flag = op.flag.value;  // 0 if only the device knows it.
    if (flag != -2 && flag != -1 && flag != 0 && flag != 1) {
      request.refuse("param[0] must be -2, -1, 0 or 1");
    }
    map(request, op);
  });
}

void rotg(context& ctx, const any_view& a, const any_view& b, const any_view& c,
          const any_view& s) {
  call request{ctx, "rotg"};
  request.require_size({"a", a}, 1);
  request.bind({{"a", a}, {"b", b}}, {{"a", a}, {"b", b}, {"c", c}, {"s", s}});
  with_type<blas_types>(a.type, [&]<class T>() { map(request, rotg_op<T>{}); });
}

void rotmg(context& ctx, const any_view& d1, const any_view& d2, const any_view& x1,
           const any_view& y1, const any_view& param) {
  call request{ctx, "rotmg"};
  request.require_size({"d1", d1}, 1);
  request.require_size({"param", param}, param_size);
  request.examine({"param", param});
  const auto at = [&](int k) {
    any_view one = param;
    one.pointer = element_at(param.pointer, k * param.stride, param.element_bytes);
    one.size = 1;
    return argument{"param", one, k};
  };
  request.bind({{"d1", d1}, {"d2", d2}, {"x1", x1}},
               {{"d1", d1}, {"d2", d2}, {"x1", x1}, at(0), at(1), at(2), at(3), at(4)});
  with_type<float_or_double>(
      d1.type, [&]<class T>() { map(request, rotmg_op<T>{request.coefficient<T>("y1", y1)}); });
}

}  // namespace twinvec::detail
