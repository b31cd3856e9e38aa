#include <algorithm>
#include <array>

#include <twinvec/fused.hpp>

#include "core/overlap.hpp"
#include "core/reduction.hpp"

namespace twinvec::detail {

namespace {

constexpr std::size_t most_dots = 8;

/// Binds x and up to eight of ys from number `first` on, and returns how many. The kernels take
/// four or eight, so x stands in for the rest: those loads hit the cache.
std::size_t bind_dots(call& request, const any_view& x, const vector_list& ys, std::size_t first) {
  const std::size_t count = std::min(ys.count - first, most_dots);
  std::array<argument, 1 + most_dots> inputs;
  inputs.fill({"x", x});
  for (std::size_t k = 0; k < count; ++k) {
    inputs[1 + k] = {"ys", ys.y_at(ys.ys, first + k), static_cast<int>(first + k)};
  }
  request.bind(std::span{inputs}.first(1 + (count <= most_dots / 2 ? most_dots / 2 : most_dots)));
  return count;
}

template <class T>
void run_dots(call& request, reduction job) {
  const auto second = second_pass_of(request, dot_terms<T>{}, [](const operands& data, int result) {
    return operand_array<2>{{data.at[0], data.at[1 + result]}, data.size};
  });
  job.second = second;
  job.second_passes = job.aim.results;
  if (job.aim.results <= four_dots_terms<T>::count) {
    run_first_pass(request, job, four_dots_terms<T>{});
  } else {
    run_first_pass(request, job, eight_dots_terms<T>{});
  }
}

/// The first pass has written y, so the second is `Plain` over the inputs after x.
template <class Plain, class Fused>
void run_fused(call& request, reduction job, const Fused& terms) {
  const auto second = second_pass_of(request, Plain{}, [](const operands& data, int) {
    return operand_array<2>{{data.at[1], data.at[2]}, data.size};
  });
  job.second = second;
  run_first_pass(request, job, terms);
}

void axpy_square(call& request, formula what, const any_view& a, const any_view& x,
                 const any_view& y, const destination& to) {
  request.bind({{"x", x}, {"y", y}}, {{"y", y}});
  with_type<float_or_double>(x.type, [&]<class T>() {
    const axpy_square_terms<T> terms{{}, request.coefficient<T>("a", a)};
    run_fused<square_terms<T>>(request, plan(request, what, to), terms);
  });
}

}  // namespace

void dots(context& ctx, const any_view& x, const vector_list& ys, const destination& to) {
  call request{ctx, "dots"};
  argument result;
  std::size_t checked = 0;
  do {  // All, before any result is written.
    checked += bind_dots(request, x, ys, checked);
    result = request.result(to.view, ys.count);
    if (request.is_staged()) request.state().refuse_capture(request.function());
  } while (checked < ys.count);

  for (std::size_t first = 0; first < ys.count; first += most_dots) {
    if (ys.count > most_dots) bind_dots(request, x, ys, first);
    reduction job{goal_for(formula::sum, result), result, to.group};
    job.aim.results = static_cast<int>(std::min(ys.count - first, most_dots));
    const auto skipped = static_cast<std::int64_t>(first) * job.aim.stride_bytes;
    job.aim.first += skipped;
    job.result.view.pointer = element_at(result.view.pointer, skipped, 1);
    with_type<float_or_double>(x.type, [&]<class T>() { run_dots<T>(request, job); });
  }
}

void axpy_dot(context& ctx, const any_view& a, const any_view& x, const any_view& y,
              const any_view& z, const destination& to) {
  call request{ctx, "axpy_dot"};
  if (are_same(y, z)) return axpy_square(request, formula::sum, a, x, y, to);
  request.bind({{"x", x}, {"y", y}, {"z", z}}, {{"y", y}});
  with_type<float_or_double>(x.type, [&]<class T>() {
    const axpy_dot_terms<T> terms{{}, request.coefficient<T>("a", a)};
    run_fused<dot_terms<T>>(request, plan(request, formula::sum, to), terms);
  });
}

void axpy_nrm2(context& ctx, const any_view& a, const any_view& x, const any_view& y,
               const destination& to) {
  call request{ctx, "axpy_nrm2"};
  axpy_square(request, formula::root, a, x, y, to);
}

}  // namespace twinvec::detail
