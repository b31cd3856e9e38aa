#include "openblas.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

namespace benchmark::cpu {
namespace {

/// How many threads the cpu back end gets. Counted, because clang-tidy cannot read GCC's <omp.h>.
int openmp_threads() {
  int threads = 0;
#pragma omp parallel reduction(+ : threads)
  ++threads;
  return threads;
}

void* load_openblas() {
  // The next contender waits while idle threads spin, by default for 2^28 cycles. 2^22 is still far
  // longer than the gap between the calls of a turn.
  setenv("OPENBLAS_THREAD_TIMEOUT", "22", 0);
  return dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
}

}  // namespace

openblas::openblas(findings& found) : cores_{openmp_threads()}, library_{load_openblas()} {
  if (library_ == nullptr) {
    found.notes.emplace_back("libopenblas.so.0 did not load, so cpu ran without that peer");
    return;
  }
  use_all_cores(true);
  const std::string config = find<const char*()>("openblas_get_config")();
  const int threads = find<int()>("openblas_get_num_threads")();
  found.platform.emplace_back("openblas", config + ", " + std::to_string(threads) + " threads");
  found.platform.emplace_back("openblas_core", find<const char*()>("openblas_get_corename")());
}

void openblas::use_all_cores(bool all) const {
  if (library_ != nullptr) find<void(int)>("openblas_set_num_threads")(all ? cores_ : 1);
}

bool openblas::has_own_threads() const {
  constexpr int on_pthreads = 1;  // OPENBLAS_THREAD in cblas.h.
  return find<int()>("openblas_get_parallel")() == on_pthreads;
}

void* openblas::address_of(const std::string& name) const {
  void* function = dlsym(library_, name.c_str());
  if (function == nullptr) throw std::runtime_error{"OpenBLAS has no " + name};
  return function;
}

}  // namespace benchmark::cpu
