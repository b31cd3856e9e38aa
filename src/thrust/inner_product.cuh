#pragma once

#include <thrust/inner_product.h>
#include <twinvec/detail/thrust/reduce.cuh>

#include "ops/terms.hpp"

namespace twinvec::detail::on_thrust {

/// The fast dot product is thrust::inner_product itself, where its waiting does no harm.
template <class T>
void run(engine& machine, const reduce_job<summing<dot_terms<T>, plain_sum<T>>>& job) {
  using fold = summing<dot_terms<T>, plain_sum<T>>;
  const auto& data = job.data;
  if (job.to.box.words == nullptr || data.at[0].stride != 1 || data.at[1].stride != 1) {
    return reduce_with_cub(machine, job);
  }
  const auto* x = static_cast<const T*>(data.at[0].pointer);
  const auto* y = static_cast<const T*>(data.at[1].pointer);
  auto total = fold::accumulator::identity();
  with_policy(machine, [&](const auto& policy) {
    total[0].value = thrust::inner_product(policy, x, x + data.size, y, total[0].value);
  });
  job.to.deliver(total);
}

}  // namespace twinvec::detail::on_thrust
