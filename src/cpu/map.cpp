#include "map.hpp"

#include "core/backends.hpp"

namespace twinvec::detail::cpu {

const table<map_jobs>& jobs(map_jobs) {
  static const table<map_jobs> all{[](engine& on, const auto& job) { run(on, job); }};
  return all;
}

}  // namespace twinvec::detail::cpu
