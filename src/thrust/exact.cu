#include <twinvec/detail/thrust/exact.cuh>

#include "core/backends.hpp"

namespace twinvec::detail::on_thrust {

const table<exact_jobs>& jobs(exact_jobs) {
  static const table<exact_jobs> all{[](engine& machine, const auto& job) { run(machine, job); }};
  return all;
}

}  // namespace twinvec::detail::on_thrust
