#pragma once
// Where the elements of an array of any number of dimensions lie.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "dtype.hpp"

namespace twinvec::python {

/// What is done to stored bits to get their value.
enum twist : unsigned { swapped = 1U, negated = 2U, conjugated = 4U, magnitudes = 8U };

struct elements {
  char* data = nullptr;
  dtype type = dtype::float64;
  unsigned twists = 0;
};

struct axis {
  std::int64_t size;
  std::int64_t stride;  ///< In bytes.
};

using axes = std::vector<axis>;
using shape = std::vector<std::int64_t>;

struct layout : elements {
  axes dims;
};

std::int64_t size_of(const axes& dims);
shape shape_of(const axes& dims);
axes joined(axes first, const axes& second);

/// Elements of `bytes` with no gaps, in C order.
axes packed(const shape& sizes, std::int64_t bytes);

/// As few axes as give the same elements in the same order.
axes merged(axes dims);

/// As few axes as give the same elements, in the order of their addresses. Moves `data` to the
/// first.
axes merged_in_any_order(axes dims, char*& data);

/// The same for layouts of one shape, whose elements stay paired.
void merge_together(std::span<axes* const> all);

/// By NumPy's rule, or nothing if that fails.
std::optional<shape> broadcast_shape(shape a, shape b);
/// `sizes` is what `broadcast_shape` gave.
axes broadcast(axes dims, const shape& sizes);

/// The real parts (0) or the imaginary ones (1).
elements part_of(const elements& x, int which);

struct byte_range {
  char* begin;
  char* end;
};

byte_range extent_of(const layout& x);
/// Judges by extents, so it also says yes to interleaved arrays.
bool may_overlap(const layout& a, const layout& b);
bool may_overlap_itself(const layout& x);
/// Whether both have the same elements at the same indices.
bool are_same(const layout& a, const layout& b);

/// Cuts a shape into boxes of at most `most` elements, each a run of consecutive indices in C
/// order.
class boxes {
 public:
  boxes(const axes& dims, std::int64_t most);

  [[nodiscard]] std::int64_t count() const { return count_; }
  /// Box k of a layout of that shape.
  [[nodiscard]] layout cut(const elements& x, const axes& dims, std::int64_t k) const;

 private:
  std::size_t whole_from_;   ///< Boxes take all of the axes from this one on.
  std::int64_t length_ = 1;  ///< Along the axis before it.
  std::int64_t count_ = 1;
};

}  // namespace twinvec::python
