#pragma once
// Include after the `run` functions that a family needs.

#include "core/backends.hpp"

namespace twinvec::detail {

namespace raw {
struct runner {
  template <class Job>
  static void call(engine& on, const Job& job) {
    raw::run(on, job);
  }
};
}  // namespace raw

template <>
template <class Family>
const table<Family>& backend<impl::raw>::jobs() {
  static constexpr auto all = table<Family>::template of<raw::runner>();
  return all;
}

}  // namespace twinvec::detail
