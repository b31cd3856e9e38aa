// The C++ calls that benchmark.py times beside the binding's, on the same memory. Each is queued on
// a GPU's default stream, or runs on the host.

#include <cstddef>

#include <twinvec/twinvec.hpp>

namespace tv = twinvec;

namespace {

tv::context& context_on(bool gpu) {
  if (gpu) {
    static tv::context device{tv::impl::raw, nullptr};
    return device;
  }
  static tv::context host{tv::impl::cpu};
  return host;
}

}  // namespace

extern "C" {

void direct_sum(bool gpu, const float* x, std::size_t n, float* result) {
  tv::sum(context_on(gpu), tv::view{x, n}, tv::view{result, 1});
}

void direct_norm(bool gpu, const float* x, std::size_t n, float* result) {
  tv::nrm2(context_on(gpu), tv::view{x, n}, tv::view{result, 1});
}

void direct_var(bool gpu, const float* x, std::size_t n, float* result) {
  tv::variance(context_on(gpu), tv::view{x, n}, tv::view{result, 1});
}

void direct_cumsum(bool gpu, const float* x, std::size_t n, float* result) {
  tv::inclusive_scan(context_on(gpu), tv::view{x, n}, tv::view{result, n});
}

}  // extern "C"
