#include <cstdio>
#include <cstdlib>

#include <twinvec/twinvec.hpp>

#if defined(_OPENMP) || defined(THRUST_DEVICE_SYSTEM) || defined(TWINVEC_WITH_GPU)
#error "twinvec's own flags reached its user"
#endif

namespace {

/// An error's type has to cross the edge of a shared library.
bool refuses_unknown_name() {
  try {
    static_cast<void>(twinvec::parse_impl("abacus"));
  } catch (const twinvec::invalid_argument&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  twinvec::context ctx;
  // A plain loop loses the 3 and gives 0.
  const twinvec::vector<double> x{ctx, {1e100, 1.5, -1e100}};
  const twinvec::vector<double> y{ctx, {2.0, 2.0, 2.0}};
  const double result = twinvec::dot(ctx, x, y);
  std::printf("dot = %g on %s\n", result, ctx.device_name().c_str());
  return result == 3.0 && refuses_unknown_name() ? EXIT_SUCCESS : EXIT_FAILURE;
}
