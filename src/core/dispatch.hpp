#pragma once
// From run-time values to types: the one switch on the back end, and the one on the element type.

#include <type_traits>

#include "core/backends.hpp"
#include "core/call.hpp"

namespace twinvec::detail {

template <class Job, class Family>
inline constexpr bool is_among = std::is_base_of_v<entry<Job>, table<Family>>;

template <class Job>
using family_of = std::conditional_t<
    is_among<Job, map_jobs>, map_jobs,
    std::conditional_t<is_among<Job, reduce_jobs>, reduce_jobs,
                       std::conditional_t<is_among<Job, exact_jobs>, exact_jobs, rows_jobs>>>;

template <class Family>
const table<Family>& jobs_of([[maybe_unused]] impl which) {
#ifdef TWINVEC_WITH_GPU
  if (which == impl::raw) return raw::jobs(Family{});
  if (which == impl::thrust) return on_thrust::jobs(Family{});
#endif
  return cpu::jobs(Family{});
}

template <class Job>
void dispatch(context_state& state, const Job& job) {
  static_assert(is_among<Job, family_of<Job>>, "add this job to ops/catalog.hpp");
  const entry<Job>& found = jobs_of<family_of<Job>>(state.backend);
  found.run(state.machine, job);
}

/// Calls f<T>() for the T that `type` stands for. The interface has made sure that it is in `Set`.
template <unsigned Set, class F>
void with_type(element type, F f) {
  [&]<class... T>(types<T...>) {
    ((type == code_of<T> ? f.template operator()<T>() : void()), ...);
  }(elements<Set>{});
}

/// Runs `op` on the operands that `request` has bound.
template <class Op>
void map(call& request, const Op& op) {
  if (request.size() == 0) return;
  request.for_each_chunk([&](const operands& data, std::int64_t) {
    dispatch(request.state(), map_job<Op>{op, access<Op>::own(data)});
  });
  request.finish();
}

}  // namespace twinvec::detail
