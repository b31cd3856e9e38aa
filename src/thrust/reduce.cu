#include "inner_product.cuh"

#include "core/backends.hpp"

namespace twinvec::detail::on_thrust {

const table<reduce_jobs>& jobs(reduce_jobs) {
  static const table<reduce_jobs> all{[](engine& on, const auto& job) { run(on, job); }};
  return all;
}

}  // namespace twinvec::detail::on_thrust
