#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/delivery.hpp"

namespace twinvec::detail {

inline constexpr std::int64_t most_posted_totals = 16;

/// How many totals a first pass of `blocks` blocks sends to a waiting host, one after another in
/// the mailbox. A few blocks each send their own: the host merges those in a fraction of the 2 us
/// that the fences and the ticket of a last block take.
TWINVEC_HOST_DEVICE constexpr std::int64_t posted_totals(std::int64_t blocks,
                                                         std::size_t total_bytes) {
  const bool few =
      blocks > 1 && blocks <= most_posted_totals &&
      static_cast<std::size_t>(blocks) * total_bytes <= mailbox::word_count * sizeof(std::uint32_t);
  return few ? blocks : 1;
}

}  // namespace twinvec::detail
