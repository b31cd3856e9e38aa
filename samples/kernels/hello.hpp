#pragma once

#include <cstddef>
#include <twinvec/options.hpp>

namespace sample {

/// Where a thread found itself.
struct greeting {
  unsigned grid_size;
  unsigned block;
  unsigned block_size;
  unsigned thread;
  std::size_t global_index;

  bool operator==(const greeting&) const = default;
};

/// Thrust and a host loop have no blocks of the caller's choosing, only an index to work back from.
struct greeting_at {
  unsigned blocks;
  unsigned threads;

  TWINVEC_HOST_DEVICE greeting operator()(std::size_t index) const {
    return {blocks, static_cast<unsigned>(index / threads), threads,
            static_cast<unsigned>(index % threads), index};
  }
};

/// Each queues the filling of `blocks * threads` greetings in device memory.
void greet_with_kernel(twinvec::stream_handle stream, unsigned blocks, unsigned threads,
                       greeting* greetings);
void greet_with_thrust(twinvec::stream_handle stream, unsigned blocks, unsigned threads,
                       greeting* greetings);

}  // namespace sample
