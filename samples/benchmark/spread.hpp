#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace benchmark {

/// How the lengths of segments are drawn.
enum class spread {
  even,       ///< From 1 to 128.
  power_law,  ///< 8 / u, for a uniform u.
  one_huge,   ///< Half of the elements in one segment, and the rest in even ones.
  long_ones,  ///< From 1 to 2^17.
  sorted,     ///< Those of `power_law`, the shortest first.
};

const char* name_of(spread lengths);

/// The offsets of segments that cover n elements.
std::vector<std::int64_t> offsets_for(spread lengths, std::size_t n);

}  // namespace benchmark
