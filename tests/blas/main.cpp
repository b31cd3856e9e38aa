#include <dlfcn.h>
#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "../support/missing_gpu.hpp"
#include "support.hpp"

void* tests::routine(api names, const std::string& name) {
  const std::string symbol = names == api::cblas ? "cblas_" + name : name + "_";
  void* found = dlsym(RTLD_DEFAULT, symbol.c_str());
  Dl_info owner{};
  if (dladdr(found, &owner) == 0 ||
      !std::string_view{owner.dli_fname}.ends_with("libtwinvec_blas.so")) {
    throw std::runtime_error{symbol + " does not come from libtwinvec_blas.so"};
  }
  return found;
}

int main(int argc, char** argv) {
  doctest::Context run{argc, argv};
  try {
    std::printf("GPUs: %d\n", tests::gpu::device_count());
  } catch (const std::runtime_error& error) {
    tests::report_missing_gpu(error.what());
    if (tests::gpu_required()) return EXIT_FAILURE;
    run.addFilter("test-case-exclude", "*[gpu]");
  }
  return run.run();
}
