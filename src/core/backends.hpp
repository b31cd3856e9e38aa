#pragma once
// How a job reaches a back end: each compiles a table with a function for every job of a family.

#include "ops/catalog.hpp"

namespace twinvec::detail {

template <class Job>
struct entry {
  void (*run)(engine&, const Job&);
};

template <class Family>
struct table;

template <class... Jobs>
struct table<types<Jobs...>> : entry<Jobs>... {
  /// `Runner::call` must take every job, so a missing twin is a compile error.
  template <class Runner>
  static constexpr table of() {
    return {entry<Jobs>{&Runner::template call<Jobs>}...};
  }
};

/// Defined by each back end's tables.hpp, and instantiated by its map, reduce, exact and rows.
template <impl Backend>
struct backend {
  template <class Family>
  static const table<Family>& jobs();
};

}  // namespace twinvec::detail
