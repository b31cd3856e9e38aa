// Finds out what this machine can run, and skips the rest aloud. That is done with filters and not
// with doctest::skip, which would have to start CUDA before the library's kernels are registered.

#include "suite.hpp"

#include <glob.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

#include <twinvec/error.hpp>

#include "gpu.hpp"
#include "missing_gpu.hpp"
#include "operand.hpp"

namespace tests {
namespace {

enum class gpu_kind { none, stand_in, card };

gpu_kind gpu_found = gpu_kind::none;

struct case_state {
  unsigned checks = 0;
  int mismatches = 0;
  bool thinning = true;
};

case_state current;

/// Gives each case a fresh state.
struct case_listener : doctest::IReporter {
  explicit case_listener(const doctest::ContextOptions&) {}
  void test_case_start(const doctest::TestCaseData&) override { current = {}; }
  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_end(const doctest::CurrentTestCaseStats&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData&) override {}
  void log_message(const doctest::MessageData&) override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}
};

REGISTER_LISTENER("case_state", 1, case_listener);

std::string shared_cases_pattern() {
  const char* folder = std::getenv("TWINVEC_SHARED_DIR");
  return std::string{folder != nullptr ? folder : TWINVEC_SOURCE_DIR "/../shared"} + "/cases/*.txt";
}

/// Sets `gpu_found`, and returns the GPU's name or the reason why there is none.
std::string find_gpu() {
  try {
    const std::string name = tv::context{tv::impl::raw}.device_name();
    gpu_found = name.starts_with("host stand-in") ? gpu_kind::stand_in : gpu_kind::card;
    return name;
  } catch (const tv::unavailable& error) {
    return error.what();
  }
}

void skip(doctest::Context& run, const std::string& what, std::initializer_list<const char*> suites,
          std::initializer_list<const char*> names = {}) {
  std::printf("skipped: %s\n", what.c_str());
  for (const char* suite : suites) run.addFilter("test-suite-exclude", suite);
  for (const char* name : names) run.addFilter("test-case-exclude", name);
}

void choose_cases(doctest::Context& run, const std::string& gpu_or_reason) {
  constexpr std::size_t large_card_bytes = std::size_t{20} << 30;
  if (gpu_found == gpu_kind::none) {
    run.addFilter("test-suite-exclude", "*card");
    run.addFilter("test-case-exclude", "*[raw],*[thrust],*[raw and thrust]");
  } else if (gpu_found == gpu_kind::stand_in) {
    skip(run, "the cpu and huge cases, and those that need a real GPU, on the " + gpu_or_reason,
         {"*card", "huge*", "host"}, {"*[cpu]"});
  } else {
    std::printf("GPU: %s\n", gpu_or_reason.c_str());
    if (gpu::free_bytes() < large_card_bytes) {
      skip(run, "the cases that need 20 GiB of free GPU memory", {"*large card"});
    }
  }
  if (shared_case_files().empty()) {
    skip(run, "the cases in " + shared_cases_pattern() + ", which are not there", {"shared files"});
  }
  if (small_scale()) {
    skip(run, "the cpu, huge, stress and failing-call cases, as TWINVEC_TEST_SCALE is small",
         {"huge*", "stress*", "failing*", "host"}, {"*[cpu]"});
  }
}

}  // namespace

bool on_card() { return gpu_found == gpu_kind::card; }

bool small_scale() {
  static const char* const scale = std::getenv("TWINVEC_TEST_SCALE");
  static const bool small = scale != nullptr && std::string_view{scale} == "small";
  return small;
}

std::size_t scaled(std::size_t full, std::size_t reduced) {
  return small_scale() || gpu_found == gpu_kind::stand_in ? reduced : full;
}

bool thinned_out() {
  if (!small_scale() || !current.thinning) return false;
  ++current.checks;
  return !std::has_single_bit(current.checks) || std::countr_zero(current.checks) % 3 != 0;
}

void keep_every_check() { current.thinning = false; }

void report_mismatch(const std::string& message) {
  if (++current.mismatches < 3) {
    FAIL_CHECK(message);
  } else {
    FAIL(message);
  }
}

std::vector<std::string> shared_case_files() {
  glob_t found{};
  glob(shared_cases_pattern().c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::erase_if(paths, [](const std::string& path) { return path.ends_with("/hard.txt"); });
  return paths;
}

void run_on(tv::impl backend, void (*body)(tv::context&)) {
  tv::context ctx{backend};
  body(ctx);
  ctx.synchronize();
}

}  // namespace tests

/// AddressSanitizer would otherwise abort at the requests that are meant to give `out_of_memory`.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() { return "allocator_may_return_null=1"; }

int main(int argc, char** argv) {
  const std::string gpu_or_reason = tests::find_gpu();
  if (tests::gpu_found == tests::gpu_kind::none) {
    tests::report_missing_gpu(gpu_or_reason.c_str());
    if (tests::gpu_required()) return EXIT_FAILURE;
  }
  doctest::Context run{argc, argv};
  tests::choose_cases(run, gpu_or_reason);
  const int status = run.run();
  tests::release_spare_memory();
  return status;
}
