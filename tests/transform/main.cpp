#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <twinvec/context.hpp>
#include <twinvec/error.hpp>

int main(int argc, char** argv) {
  doctest::Context run{argc, argv};
  try {
    std::printf("GPU: %s\n", twinvec::context{twinvec::impl::raw}.device_name().c_str());
  } catch (const twinvec::unavailable& error) {
    const char* required = std::getenv("TWINVEC_REQUIRE_GPU");
    if (required != nullptr && std::string_view{required} == "1") {
      std::fprintf(stderr, "failed: TWINVEC_REQUIRE_GPU is set, but %s\n", error.what());
      return EXIT_FAILURE;
    }
    std::printf("skipped: every case that needs a GPU (%s)\n", error.what());
    run.addFilter("test-case-exclude", "*[raw],*[thrust]");
    constexpr int skipped = 77;
    return run.run() == EXIT_SUCCESS ? skipped : EXIT_FAILURE;
  }
  return run.run();
}
