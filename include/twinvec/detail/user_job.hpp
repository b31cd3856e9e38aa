#pragma once
// How kernels that the caller compiles get the library's checks, staging and rounding.

#include <span>

#include "destination.hpp"
#include "engine.hpp"

namespace twinvec::detail {

/// The caller's function object, and the launches that were compiled for it.
struct user_job {
  using launcher = void (*)(impl, engine&, const void* function, const operands&, const delivery&);
  const void* function;
  launcher first;
  launcher second;  ///< Null for a transform.
};

TWINVEC_API void transform(context&, const user_job&, const any_view& out,
                           std::span<const any_view> in);

/// `first` must fold into sums<first_pass_for<R>, 1>, where R is the result's type.
TWINVEC_API void transform_sum(context&, const user_job&, std::span<const any_view> in,
                               const destination&);

}  // namespace twinvec::detail
