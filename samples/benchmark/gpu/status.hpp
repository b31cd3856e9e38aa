#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace benchmark {

/// Throws if a CUDA call failed, and clears the error so that the next contender is not blamed.
inline void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  throw std::runtime_error{std::string{"CUDA: "} + cudaGetErrorString(status)};
}

}  // namespace benchmark
