#include "spread.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "data.hpp"

namespace benchmark {
namespace {

std::uint64_t drawn_length(spread lengths, std::size_t segment) {
  const std::uint64_t bits = random_bits(3, segment);
  if (lengths == spread::power_law) return (std::uint64_t{8} << 32) / ((bits >> 32) + 1);
  return 1 + bits % (lengths == spread::long_ones ? 1 << 17 : 128);
}

}  // namespace

const char* name_of(spread lengths) {
  constexpr std::array names{"even", "power-law", "one-huge", "long", "sorted"};
  return names.at(static_cast<std::size_t>(lengths));
}

std::vector<std::int64_t> offsets_for(spread lengths, std::size_t n) {
  if (lengths == spread::sorted) {
    std::vector<std::int64_t> offsets = offsets_for(spread::power_law, n);
    std::adjacent_difference(offsets.begin(), offsets.end(), offsets.begin());
    std::ranges::sort(offsets);
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets;
  }
  std::vector<std::int64_t> offsets{0};
  bool huge_is_due = lengths == spread::one_huge;
  for (std::size_t end = 0; end < n;) {
    if (huge_is_due && end >= n / 4) {
      end += n / 2;
      huge_is_due = false;
    } else {
      end += drawn_length(lengths, offsets.size());
    }
    offsets.push_back(static_cast<std::int64_t>(std::min(end, n)));
  }
  return offsets;
}

}  // namespace benchmark
