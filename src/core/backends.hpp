#pragma once
// How a job reaches a back end: each compiles a table with a function for every job of a family.

#include "ops/catalog.hpp"

namespace twinvec::detail {

template <class Job>
struct entry {
  void (*run)(engine&, const Job&);
};

template <class Family>
struct table;

/// Each job needs a `run` in the back end, so a missing twin is a compile error.
template <class... Jobs>
struct table<types<Jobs...>> : entry<Jobs>... {
  /// `run` is a generic lambda that passes its arguments to the back end's overloads.
  template <class Run>
  constexpr explicit table(Run)
      : entry<Jobs>{[](engine& machine, const Jobs& job) { Run{}(machine, job); }}... {}
};

namespace raw {
const table<map_jobs>& jobs(map_jobs);
const table<reduce_jobs>& jobs(reduce_jobs);
const table<exact_jobs>& jobs(exact_jobs);
const table<rows_jobs>& jobs(rows_jobs);
}  // namespace raw

namespace on_thrust {
const table<map_jobs>& jobs(map_jobs);
const table<reduce_jobs>& jobs(reduce_jobs);
const table<exact_jobs>& jobs(exact_jobs);
const table<rows_jobs>& jobs(rows_jobs);
}  // namespace on_thrust

namespace cpu {
const table<map_jobs>& jobs(map_jobs);
const table<reduce_jobs>& jobs(reduce_jobs);
const table<exact_jobs>& jobs(exact_jobs);
const table<rows_jobs>& jobs(rows_jobs);
}  // namespace cpu

}  // namespace twinvec::detail
