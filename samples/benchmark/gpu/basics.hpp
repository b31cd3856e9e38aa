#pragma once
// The five operations that have the most peers, for float and double.

#include <cstddef>
#include <vector>

#include "gpu_rig.hpp"

namespace benchmark {

template <class T>
struct basics {
  /// Every inexact way to leave the sum of x on the device, and Thrust, which can only return it.
  static std::vector<contender> sum_peers(gpu_rig& gpu, std::size_t n, const answer& expected);
  /// The same for the dot product of x and y.
  static std::vector<contender> dot_peers(gpu_rig& gpu, std::size_t n, const answer& expected);

  /// sum and dot, exact and fast. The inputs must be as in the mirror.
  static void time_reductions(gpu_rig& gpu, std::size_t n);
  /// add, scale, axpy and copy. Spoils the inputs.
  static void time_maps(gpu_rig& gpu, std::size_t n);
};

}  // namespace benchmark
