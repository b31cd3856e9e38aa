#include "rows.hpp"

#include "core/backends.hpp"

namespace twinvec::detail::cpu {

const table<rows_jobs>& jobs(rows_jobs) {
  static const table<rows_jobs> all{[](engine& on, const auto& job) { run(on, job); }};
  return all;
}

}  // namespace twinvec::detail::cpu
