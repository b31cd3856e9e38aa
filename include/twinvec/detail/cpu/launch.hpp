#pragma once
// Threads, and the choice of instructions at run time.

#include <cstdint>

#include "../api/function_ref.hpp"

namespace twinvec::detail::cpu {

/// The threads worth waking for `elements` elements, at most `limit` (0: OpenMP's number).
int threads_for(std::int64_t elements, int limit);

/// How many pieces `in_parallel` makes: one for each thread, or several if they are long.
int pieces_for(int threads, std::int64_t count);

/// Cuts [0, count) into pieces and calls work(piece, begin, end) for each, side by side, in the
/// default floating-point mode, which the calling thread must have set.
void in_parallel(int threads, std::int64_t count,
                 function_ref<void(int, std::int64_t, std::int64_t)> work);

/// `baseline` is what every processor of the architecture has: SSE2, or NEON.
enum class instruction_set { baseline, avx2, avx512 };

struct instruction_choice {
  instruction_set set;
  bool is_refused;  ///< TWINVEC_SIMD names a set that is not to be had; `set` is the baseline.
};

/// The set that TWINVEC_SIMD names, or else the widest that the processor has.
instruction_choice choose_instructions() noexcept;

inline instruction_choice chosen_instructions() noexcept {
  static const instruction_choice choice = choose_instructions();
  return choice;
}

/// How far ahead of itself a loop should prefetch the memory that it reads in order; or 0 for not
/// at all.
extern const std::int64_t bytes_ahead;

/// As "AVX-512". Throws if the choice is refused.
const char* name_of_instructions();

/// The inner loops, in simd/, are compiled once for each set. src/ops/cpu_kernels.hpp lists the
/// kinds of `Work` that they take.
template <instruction_set Set, class Work>
void kernel(Work& work);

template <class Work>
void run_kernel(Work&& work) {
#ifdef TWINVEC_WITH_WIDE_SIMD
  const instruction_set set = chosen_instructions().set;
  if (set == instruction_set::avx512) return kernel<instruction_set::avx512>(work);
  if (set == instruction_set::avx2) return kernel<instruction_set::avx2>(work);
#endif
  kernel<instruction_set::baseline>(work);
}

}  // namespace twinvec::detail::cpu
