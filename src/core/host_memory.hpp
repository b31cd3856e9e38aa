#pragma once

#include <cstddef>
#include <cstdint>

#include <twinvec/detail/buffer.hpp>

namespace twinvec::detail {

/// Zero-filled. Throws `out_of_memory`.
owned allocate_host(std::size_t bytes);

/// Copies `count` elements between host memory, on up to `thread_limit` threads: one thread cannot
/// keep up with PCIe. Strides are in elements.
void copy_on_host(void* to, std::int64_t to_stride, const void* from, std::int64_t from_stride,
                  std::int64_t count, std::size_t element_bytes, int thread_limit);

/// The address `elements` elements on.
inline char* element_at(void* first, std::int64_t elements, std::size_t element_bytes) {
  return static_cast<char*>(first) + elements * static_cast<std::int64_t>(element_bytes);
}

}  // namespace twinvec::detail
