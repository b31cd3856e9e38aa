#include <twinvec/detail/cpu/launch.hpp>

#include <cstdlib>
#include <string>
#include <string_view>

#include <twinvec/error.hpp>

namespace twinvec::detail::cpu {

namespace {

struct known_set {
  instruction_set set;
  std::string_view key;  ///< In TWINVEC_SIMD.
  const char* name;
  bool (*is_present)();
};

#ifdef TWINVEC_WITH_WIDE_SIMD
bool has_avx2() {
  __builtin_cpu_init();  // A static object's constructor may get here first.
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("f16c") && __builtin_cpu_supports("bmi2");
}

bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}

#endif

bool always() { return true; }

// The widest comes first. src/CMakeLists.txt has the compiler's flags for each.
constexpr known_set known_sets[] = {
#ifdef TWINVEC_WITH_WIDE_SIMD
    {instruction_set::avx512, "avx512", "AVX-512", has_avx512},
    {instruction_set::avx2, "avx2", "AVX2", has_avx2},
#endif
#ifdef __x86_64__
    {instruction_set::baseline, "sse2", "SSE2", always},
#elif defined(__aarch64__)
    {instruction_set::baseline, "neon", "NEON", always},
#else
    {instruction_set::baseline, "generic", "generic vectors", always},
#endif
};

std::string_view wanted_key() {
  const char* given = std::getenv("TWINVEC_SIMD");
  return given != nullptr ? given : "";
}

/// Intel's prefetcher stops at each 4 KiB page, and runs too little ahead for one core. AMD's does
/// better alone: a loop's own prefetches slow it by a fifth.
std::int64_t choose_bytes_ahead() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_is("amd")) return 0;
#endif
  return 4096;
}

}  // namespace

const std::int64_t bytes_ahead = choose_bytes_ahead();

instruction_choice choose_instructions() noexcept {
  const std::string_view wanted = wanted_key();
  for (const known_set& known : known_sets) {
    if ((wanted.empty() || wanted == known.key) && known.is_present()) return {known.set, false};
  }
  return {instruction_set::baseline, true};
}

const char* name_of_instructions() {
  const instruction_choice choice = chosen_instructions();
  std::string present;
  for (const known_set& known : known_sets) {
    if (!choice.is_refused && known.set == choice.set) return known.name;
    if (choice.is_refused && known.is_present()) present.append(known.key).append(", ");
  }
  throw invalid_argument{"twinvec: TWINVEC_SIMD is '" + std::string{wanted_key()} +
                         "', which is not to be had here; use " + present + "or unset it"};
}

}  // namespace twinvec::detail::cpu
