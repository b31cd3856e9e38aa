#pragma once

namespace twinvec::detail {

enum class cuda_memory { none, managed, device };

/// Whether the process has loaded CUDA's driver. Takes a few nanoseconds, and as a rule no lock.
bool driver_is_loaded() noexcept;

/// Whether `pointer` is CUDA's, found without starting CUDA: a process that has not loaded and
/// initialized the driver has no such memory.
cuda_memory cuda_memory_at(const void* pointer);

}  // namespace twinvec::detail
