#pragma once

#include <cuda_runtime.h>

#include <string>

namespace host_gpu {

/// Runs `body` in each of blockDim.x threads. Returns what went wrong, or nothing.
std::string run_block(thread_body body);

}  // namespace host_gpu
