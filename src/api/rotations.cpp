#include <twinvec/rotations.hpp>

#include "call/map.hpp"

namespace twinvec::detail {

namespace {

/// The flag and the four entries of a modified rotation.
constexpr std::size_t param_size = 5;

}  // namespace

void rot(context& ctx, const any_view& x, const any_view& y, const any_view& c, const any_view& s) {
  call call{ctx, signatures::rot{}};
  call.bind({{"x", x}, {"y", y}}, {{"x", x}, {"y", y}});
  call.with_type<signatures::rot>([&]<class T>() {
    map(call,
        rot_op<T>{{}, call.coefficient<part_t<T>>("c", c), call.coefficient<part_t<T>>("s", s)});
  });
}

void rotm(context& ctx, const any_view& x, const any_view& y, const any_view& param) {
  call call{ctx, signatures::rotm{}};
  call.bind({{"x", x}, {"y", y}}, {{"x", x}, {"y", y}});
  const argument given = call.parameter({"param", param}, param_size);
  call.with_type<signatures::rotm>([&]<class T>() {
    const auto at = [&](int k) { return call::scalar_at<T>(given, k); };
    const rotm_op<T> op{{}, at(0), at(1), at(2), at(3), at(4)};
    const T flag = op.flag.value;  // 0 if only the device knows it.
    if (flag != -2 && flag != -1 && flag != 0 && flag != 1) {
      call.refuse("param[0] must be -2, -1, 0 or 1");
    }
    // Without the choices, a CPU's loop is vectorized.
    given.where == place::host&& flag != -2 ? map(call, op.entries()) : map(call, op);
  });
}

void rotg(context& ctx, const any_view& a, const any_view& b, const any_view& c,
          const any_view& s) {
  call call{ctx, signatures::rotg{}};
  call.require_size({"a", a}, 1);
  call.bind({{"a", a}, {"b", b}}, {{"a", a}, {"b", b}, {"c", c, part_of(a.type)}, {"s", s}});
  call.with_type<signatures::rotg>([&]<class T>() { map(call, rotg_op<T>{}); });
}

void rotmg(context& ctx, const any_view& d1, const any_view& d2, const any_view& x1,
           const any_view& y1, const any_view& param) {
  call call{ctx, signatures::rotmg{}};
  call.require_size({"d1", d1}, 1);
  call.require_size({"param", param}, param_size);
  const auto at = [&, whole = call.examine({"param", param})](int k) {
    return argument{"param", whole.range(k, k + 1).view, 0, k};
  };
  call.bind({{"d1", d1}, {"d2", d2}, {"x1", x1}},
            {{"d1", d1}, {"d2", d2}, {"x1", x1}, at(0), at(1), at(2), at(3), at(4)});
  call.with_type<signatures::rotmg>(
      [&]<class T>() { map(call, rotmg_op<T>{call.coefficient<T>("y1", y1)}); });
}

}  // namespace twinvec::detail
