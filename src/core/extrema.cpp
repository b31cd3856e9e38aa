#include <twinvec/extrema.hpp>

#include "core/reduction.hpp"

namespace twinvec::detail {

namespace {

void find(context& ctx, const char* function, ranking by, formula what, const any_view& x,
          const destination& to) {
  call request{ctx, function};
  request.bind({{"x", x}});
  with_type<numbers>(
      x.type, [&]<class T>() { run_fold(request, plan(request, what, to), extremum_fold<T>{by}); });
}

}  // namespace

void min(context& ctx, const any_view& x, const destination& to) {
  find(ctx, "min", ranking::least, formula::least, x, to);
}

void max(context& ctx, const any_view& x, const destination& to) {
  find(ctx, "max", ranking::greatest, formula::greatest, x, to);
}

void argmin(context& ctx, const any_view& x, const destination& to) {
  find(ctx, "argmin", ranking::least, formula::index, x, to);
}

void argmax(context& ctx, const any_view& x, const destination& to) {
  find(ctx, "argmax", ranking::greatest, formula::index, x, to);
}

void iamax(context& ctx, const any_view& x, const destination& to) {
  find(ctx, "iamax", ranking::greatest_magnitude, formula::index, x, to);
}

}  // namespace twinvec::detail
