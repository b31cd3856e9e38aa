#include "map.hpp"

#include "core/backends.hpp"

namespace twinvec::detail::cpu {

const table<map_jobs>& jobs(map_jobs) {
  static const table<map_jobs> all{[](engine& machine, const auto& job) { run(machine, job); }};
  return all;
}

}  // namespace twinvec::detail::cpu
