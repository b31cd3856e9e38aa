#pragma once
// Include after the `run` functions that a family needs.

#include "core/backends.hpp"

namespace twinvec::detail {

namespace on_thrust {
struct runner {
  template <class Job>
  static void call(engine& on, const Job& job) {
    on_thrust::run(on, job);
  }
};
}  // namespace on_thrust

template <>
template <class Family>
const table<Family>& backend<impl::thrust>::jobs() {
  static constexpr auto all = table<Family>::template of<on_thrust::runner>();
  return all;
}

}  // namespace twinvec::detail
