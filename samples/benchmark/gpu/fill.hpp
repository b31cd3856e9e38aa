#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "../data.hpp"
#include "../element_types.hpp"

namespace benchmark {

/// Queues a kernel that writes `count` elements of `data`.
void fill_on_device(cudaStream_t stream, part_pointer first, std::size_t count, const recipe& data);

}  // namespace benchmark
