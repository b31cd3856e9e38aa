#include <twinvec/detail/thrust/map.cuh>

#include "core/backends.hpp"

namespace twinvec::detail::on_thrust {

const table<map_jobs>& jobs(map_jobs) {
  static const table<map_jobs> all{[](engine& machine, const auto& job) { run(machine, job); }};
  return all;
}

}  // namespace twinvec::detail::on_thrust
