#pragma once
// What every test program does on a machine with no GPU.

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace tests {

/// The exit status that CTest reports as a skip.
inline constexpr int exit_skipped = 77;

/// Whether TWINVEC_REQUIRE_GPU=1 makes a missing GPU a failure.
inline bool gpu_required() {
  const char* setting = std::getenv("TWINVEC_REQUIRE_GPU");
  return setting != nullptr && std::string_view{setting} == "1";
}

inline void report_missing_gpu(const char* reason) {
  if (gpu_required()) {
    std::fprintf(stderr, "failed: TWINVEC_REQUIRE_GPU is set, but %s\n", reason);
  } else {
    std::printf("skipped: every case that needs a GPU (%s)\n", reason);
  }
}

}  // namespace tests
