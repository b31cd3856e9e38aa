#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "config.hpp"
#include "fixed_point.hpp"

namespace twinvec::detail {

/// The processes that each hold a part of a reduction's input. They all make the same calls.
class TWINVEC_API peers {
 public:
  /// One process's first pass.
  struct share {
    static constexpr std::size_t most_bytes = 192;
    std::int64_t count;
    /// Equal on all processes that made the same call with the same types and options.
    std::int64_t signature[3];
    alignas(8) std::byte total[most_bytes];
  };

  /// Returns every process's share, in their order, valid until the next call.
  virtual std::span<const share> exchange(const share& mine) = 0;

  /// Replaces each of the carried totals by its sum over all processes.
  virtual void add(std::span<fixed_point> totals) = 0;

 protected:
  ~peers() = default;
};

}  // namespace twinvec::detail
