#include <twinvec/detail/ops/limbs.hpp>
#include <twinvec/exact_sum.hpp>

#include "core/reduction.hpp"

namespace twinvec {

namespace detail {

namespace {

template <class R>
R nearest_to(fixed_point total) {
  R value{};
  finish_exact({.type = code_of<R>, .first = reinterpret_cast<char*>(&value)}, &total);
  return value;
}

/// The second pass alone. An `exact_sum` is its `fixed_point`, and nothing else.
template <template <class> class Terms>
void accumulate_terms(context& ctx, const any_view& acc, std::initializer_list<argument> inputs) {
  static_assert(sizeof(exact_sum) == sizeof(fixed_point));
  call request{ctx, "accumulate"};
  context_state& state = request.state();
  request.bind(inputs);
  const argument target = request.parameter({"acc", acc}, 1);
  const auto pass = [&](const operands& data, const delivery& to) {
    with_type<reals>(inputs.begin()->view.type, [&]<class T>() {
      dispatch(state, exact_job<Terms<T>>{{}, access<Terms<T>>::own(data), to});
    });
  };
  if (target.where == place::host) {
    state.refuse_capture(request.function());
    fixed_point total{};
    add_second_pass(request, pass, {&total, 1});
    add_total(*static_cast<fixed_point*>(acc.pointer), total);
  } else {
    const goal aim{.what = formula::accumulate, .first = static_cast<char*>(target.for_kernels)};
    request.for_each_chunk(
        [&](const operands& data, std::int64_t) { pass(data, {aim, {}, state.status}); });
  }
  request.finish();
}

}  // namespace

void accumulate(context& ctx, const any_view& acc, const any_view& x) {
  accumulate_terms<sum_terms>(ctx, acc, {{"x", x}});
}

void accumulate(context& ctx, const any_view& acc, const any_view& x, const any_view& y) {
  accumulate_terms<dot_terms>(ctx, acc, {{"x", x}, {"y", y}});
}

}  // namespace detail

exact_sum& exact_sum::operator+=(const exact_sum& other) {
  detail::add_total(total_, other.total_);
  return *this;
}

exact_sum& exact_sum::operator+=(double term) {
  const detail::default_float_mode mode;
  std::int64_t storage[detail::double_window::count];
  detail::limbs<detail::double_window> own{storage, 1};
  own.add(term);
  detail::add_limbs(total_, own);
  detail::carry(total_);
  return *this;
}

float exact_sum::nearest_float() const { return detail::nearest_to<float>(total_); }
double exact_sum::nearest_double() const { return detail::nearest_to<double>(total_); }

}  // namespace twinvec
