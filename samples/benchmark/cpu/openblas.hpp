#pragma once

#include <string>
#include <type_traits>

#include "../harness.hpp"

namespace benchmark::cpu {

/// OpenBLAS, loaded at run time so that the benchmark also starts where it is missing. It is never
/// unloaded, because its threads may still be running.
class openblas {
 public:
  /// Gives it all cores. Adds its version and kernels to `found`, or a note that it did not load.
  explicit openblas(findings& found);

  explicit operator bool() const { return library_ != nullptr; }

  /// Chooses between one thread, and as many as the cpu back end takes by default. A build of
  /// OpenBLAS on OpenMP sets that number for all of this thread's parallel regions.
  void use_all_cores(bool all) const;

  /// Whether it has a pool of threads beside OpenMP's.
  [[nodiscard]] bool has_own_threads() const;

  /// For example cblas_sdot, given float and "dot", or cblas_isamax, given "amax" and "i".
  template <class T, class Signature>
  [[nodiscard]] Signature* routine(const std::string& name, const std::string& prefix = "") const {
    return find<Signature>("cblas_" + prefix + (std::is_same_v<T, float> ? "s" : "d") + name);
  }

 private:
  template <class Signature>
  [[nodiscard]] Signature* find(const std::string& name) const {
    return reinterpret_cast<Signature*>(address_of(name));
  }

  /// Throws if there is no such function.
  [[nodiscard]] void* address_of(const std::string& name) const;

  int cores_;
  void* library_;
};

}  // namespace benchmark::cpu
