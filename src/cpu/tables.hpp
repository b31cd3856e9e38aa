#pragma once
// Include after the `run` functions that a family needs.

#include "core/backends.hpp"

namespace twinvec::detail {

namespace cpu {
struct runner {
  template <class Job>
  static void call(engine& on, const Job& job) {
    cpu::run(on, job);
  }
};
}  // namespace cpu

template <>
template <class Family>
const table<Family>& backend<impl::cpu>::jobs() {
  static constexpr auto all = table<Family>::template of<cpu::runner>();
  return all;
}

}  // namespace twinvec::detail
