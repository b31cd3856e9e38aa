#include "rows.hpp"

#include "core/backends.hpp"

namespace twinvec::detail::cpu {

const table<rows_jobs>& jobs(rows_jobs) {
  static const table<rows_jobs> all{[](engine& machine, const auto& job) { run(machine, job); }};
  return all;
}

}  // namespace twinvec::detail::cpu
