#include <cstdio>
#include <cstdlib>

#include <twinvec/twinvec.hpp>

#if defined(_OPENMP) || defined(THRUST_DEVICE_SYSTEM) || defined(TWINVEC_WITH_GPU)
#error "twinvec's own flags reached its user"
#endif

int main() {
  twinvec::context ctx;
  // A plain loop loses the 3 and gives 0.
  const twinvec::vector<double> x{ctx, {1e100, 1.5, -1e100}};
  const twinvec::vector<double> y{ctx, {2.0, 2.0, 2.0}};
  const double result = twinvec::dot(ctx, x, y);
  std::printf("dot = %g on %s\n", result, ctx.device_name().c_str());
  return result == 3.0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
