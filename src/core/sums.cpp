// The reductions that add up terms: sums, norms and statistics.

#include <twinvec/norms.hpp>
#include <twinvec/statistics.hpp>
#include <twinvec/sums.hpp>

#include "core/reduction.hpp"

namespace twinvec::detail {

namespace {

template <template <class> class Terms, unsigned Set>
void reduce(context& ctx, const char* function, formula what,
            std::initializer_list<argument> inputs, const destination& to, std::int64_t ddof = 0) {
  call request{ctx, function};
  request.bind(inputs);
  with_type<Set>(inputs.begin()->view.type,
                 [&]<class T>() { run_terms(request, plan(request, what, to, ddof), Terms<T>{}); });
}

}  // namespace

void sum(context& ctx, const any_view& x, const destination& to) {
  reduce<sum_terms, numbers>(ctx, "sum", formula::sum, {{"x", x}}, to);
}

void dot(context& ctx, const any_view& x, const any_view& y, const destination& to) {
  reduce<dot_terms, numbers>(ctx, "dot", formula::sum, {{"x", x}, {"y", y}}, to);
}

void dotc(context& ctx, const any_view& x, const any_view& y, const destination& to) {
  call request{ctx, "dotc"};
  request.bind({{"x", x}, {"y", y}});
  with_type<numbers>(x.type, [&]<class T>() {
    run_terms(request, plan(request, formula::sum, to), dot_terms<T>{{}, /*conjugate=*/true});
  });
}

void asum(context& ctx, const any_view& x, const destination& to) {
  reduce<magnitude_terms, numbers>(ctx, "asum", formula::sum, {{"x", x}}, to);
}

void nrm2(context& ctx, const any_view& x, const destination& to) {
  reduce<square_terms, floating>(ctx, "nrm2", formula::root, {{"x", x}}, to);
}

void distance(context& ctx, const any_view& x, const any_view& y, const destination& to) {
  reduce<distance_terms, floating>(ctx, "distance", formula::root, {{"x", x}, {"y", y}}, to);
}

void mean(context& ctx, const any_view& x, const destination& to) {
  reduce<sum_terms, reals>(ctx, "mean", formula::mean, {{"x", x}}, to);
}

void variance(context& ctx, const any_view& x, std::int64_t ddof, const destination& to) {
  reduce<moment_terms, reals>(ctx, "variance", formula::variance, {{"x", x}}, to, ddof);
}

void stddev(context& ctx, const any_view& x, std::int64_t ddof, const destination& to) {
  reduce<moment_terms, reals>(ctx, "stddev", formula::stddev, {{"x", x}}, to, ddof);
}

}  // namespace twinvec::detail
