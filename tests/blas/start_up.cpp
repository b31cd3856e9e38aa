// Runs with a decoy for CUDA's driver first on the search path. Host vectors must not load it, and
// once the program has, a device that does not work must give an error and no exception.

#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

extern "C" double cblas_ddot(int n, const double* x, int incx, const double* y, int incy);
extern "C" void cblas_dscal(int n, double a, double* x, int incx);

namespace {

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::exit(EXIT_FAILURE);
}

void use_host_vectors() {
  for (const int n : {10, 1'000'000}) {
    std::vector<double> x(n, 1);
    cblas_dscal(n, 2, x.data(), 1);
    require(cblas_ddot(n, x.data(), 1, x.data(), 1) == 4.0 * n, "host vectors give their dot");
  }
}

bool driver_was_loaded() { return std::getenv("TWINVEC_DECOY_LOADED") != nullptr; }

}  // namespace

int main() {
  use_host_vectors();
  require(!driver_was_loaded(), "host vectors leave the driver alone");

  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  require(driver != nullptr && driver_was_loaded(), "loading the driver finds the decoy");
  usleep(10'000);  // Less than a real driver needs to start.
  const auto* device = static_cast<const double*>(dlsym(driver, "decoy_device_memory"));
  const double host = 1;
  errno = 0;
  require(std::isnan(cblas_ddot(1, &host, 1, device, 1)), "a broken device gives NaN");
  require(errno == ENODEV || errno == EIO, "a broken device sets errno");
  use_host_vectors();
}
