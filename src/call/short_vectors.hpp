#pragma once
// On `cpu`, the course of a reduction takes longer than a thousand elements do. So a short vector
// goes straight to the kernel that the drop-in BLAS has for it.

#include <twinvec/detail/api/destination.hpp>

#include "call/call.hpp"
#include "call/overlap.hpp"
#include "call/table.hpp"
#include "ops/cpu_kernels.hpp"
#include "runtime/driver_lookup.hpp"

namespace twinvec::detail {

/// Whether x is `size` aligned T side by side, which the host can use.
template <class T>
bool is_plain(const any_view& x, std::size_t size) {
  return x.type == code_of<T> && x.element_bytes == sizeof(T) && x.size == size &&
         (x.stride == 1 || size == 1) && x.pointer != nullptr &&
         reinterpret_cast<std::uintptr_t>(x.pointer) % alignof(T) == 0 &&
         (x.on_host || allocation_at(x.pointer).kind != allocation::device);
}

/// Returns whether it gave the result. It leaves all else untouched, and so bad arguments too.
template <class Terms>
bool try_short_vectors(const call& call, formula what, const Terms& terms,
                       std::span<const any_batch> inputs, const destination& to) {
  using R = typename Terms::real;
  const auto attempt = [&]<formula What>() {
    using work = cpu::short_reduction<Terms, What>;
    if constexpr (is_among<work, cpu::short_work>) {
      const std::size_t size = inputs[0].first.size;
      if (what != What || call.state().on_gpu() || call.state().accuracy != accuracy::exact ||
          to.peers != nullptr || size == 0 || size > cpu::block_length ||
          !is_plain<R>(to.view, 1)) {
        return false;
      }
      operands_of<Terms> data{};
      data.size = static_cast<std::int64_t>(size);
      for (std::size_t k = 0; k < inputs.size(); ++k) {
        const any_view& x = inputs[k].first;
        if (!is_plain<R>(x, size) || overlap(x, to.view)) return false;
        data.at[k] = {x.pointer, 1};
      }
      R results[Terms::count];
      work all{terms, data, results};
      cpu::run_kernel(all);
      if (all.is_settled) *static_cast<R*>(to.view.pointer) = results[0];
      return all.is_settled;
    }
    return false;
  };
  return attempt.template operator()<formula::sum>() ||
         attempt.template operator()<formula::root>();
}

}  // namespace twinvec::detail
