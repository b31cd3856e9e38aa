#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>

#include <twinvec/context.hpp>
#include <twinvec/error.hpp>

#include "../support/missing_gpu.hpp"
#include "../support/suite.hpp"

void tests::run_on(tv::impl backend, void (*body)(tv::context&)) {
  tv::context ctx{backend, {.staging_bytes = 64 << 10}};  // Host operands take many chunks.
  body(ctx);
  ctx.synchronize();
}

int main(int argc, char** argv) {
  doctest::Context run{argc, argv};
  try {
    std::printf("GPU: %s\n", twinvec::context{twinvec::impl::raw}.device_name().c_str());
  } catch (const twinvec::unavailable& error) {
    tests::report_missing_gpu(error.what());
    if (tests::gpu_required()) return EXIT_FAILURE;
    run.addFilter("test-case-exclude", "*[raw],*[thrust]");
    return run.run() == EXIT_SUCCESS ? tests::exit_skipped : EXIT_FAILURE;
  }
  return run.run();
}
