#pragma once

#include <cuda_runtime_api.h>

#include "message.hpp"

namespace sample {

inline void check_cuda(cudaError_t status, const char* activity) {
  if (status != cudaSuccess) fail("CUDA failed while ", activity, ": ", cudaGetErrorString(status));
}

}  // namespace sample
