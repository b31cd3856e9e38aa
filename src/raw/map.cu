#include <twinvec/detail/raw/map.cuh>

#include "core/backends.hpp"

namespace twinvec::detail::raw {

const table<map_jobs>& jobs(map_jobs) {
  static const table<map_jobs> all{[](engine& machine, const auto& job) { run(machine, job); }};
  return all;
}

}  // namespace twinvec::detail::raw
