#include <twinvec/detail/raw/reduce.cuh>

#include "core/backends.hpp"

namespace twinvec::detail::raw {

const table<reduce_jobs>& jobs(reduce_jobs) {
  static const table<reduce_jobs> all{[](engine& machine, const auto& job) { run(machine, job); }};
  return all;
}

}  // namespace twinvec::detail::raw
