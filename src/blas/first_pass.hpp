#pragma once
// The library's first pass on the calling thread, with no context.

#include <twinvec/detail/cpu/reduce.hpp>

#include "ops/terms.hpp"
#include "runtime/float_mode.hpp"

namespace twinvec::detail::blas {

/// Returns whether it settled `result`. `extra`, if given, is one more term.
template <formula What, class R, class Terms>
bool try_first_pass(R& result, const Terms& terms, const operands_of<Terms>& data,
                    const float* extra = nullptr) {
  const default_float_mode mode;
  if constexpr (std::is_same_v<part_t<R>, typename Terms::real>) {
    cpu::short_reduction<Terms, What> work{terms, data, reinterpret_cast<part_t<R>*>(&result)};
    if (extra == nullptr && data.size <= cpu::block_length) cpu::run_kernel(work);
    if (work.is_settled) return true;
  }
  const goal goal{.what = What,
                  .type = code_of<part_t<R>>,
                  .results = part_count<R>,
                  .count = data.size,
                  .first = reinterpret_cast<char*>(&result),
                  .stride_bytes = sizeof(part_t<R>)};
  const exact_fold<Terms> fold{terms};
  const auto folder = cpu::folder_of(fold, data, goal.type);
  const auto settles = [&](bool deep) {
    auto total = cpu::fold_range(folder, {}, 0, data.size, deep);
    if (extra != nullptr) total[0].add(*extra);
    return total.finish(goal) == 0;
  };
  return (!folder.starts_deep && settles(false)) || settles(true);
}

}  // namespace twinvec::detail::blas
