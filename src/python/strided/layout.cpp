#include "layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace twinvec::python {

namespace {

std::int64_t divided_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

bool runs_into(const axis& outer, const axis& inner) {
  return outer.stride == inner.stride * inner.size;
}

void drop_single(axes& dims) {
  std::erase_if(dims, [](const axis& one) { return one.size == 1; });
}

void merge_neighbours(std::span<axes* const> all) {
  for (std::size_t k = all[0]->size(); k-- > 1;) {
    const auto can = [&](const axes* dims) { return runs_into((*dims)[k - 1], (*dims)[k]); };
    if (!std::ranges::all_of(all, can)) continue;
    for (axes* dims : all) {
      (*dims)[k].size *= (*dims)[k - 1].size;
      dims->erase(dims->begin() + static_cast<std::ptrdiff_t>(k) - 1);
    }
  }
}

}  // namespace

std::int64_t size_of(const axes& dims) {
  std::int64_t size = 1;
  for (const axis& one : dims) size *= one.size;
  return size;
}

shape shape_of(const axes& dims) {
  shape sizes(dims.size());
  std::ranges::transform(dims, sizes.begin(), &axis::size);
  return sizes;
}

axes joined(axes first, const axes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

axes packed(const shape& sizes, std::int64_t bytes) {
  axes dims(sizes.size());
  for (std::size_t k = sizes.size(); k-- > 0; bytes *= sizes[k]) dims[k] = {sizes[k], bytes};
  return dims;
}

axes merged(axes dims) {
  axes* const one[] = {&dims};
  drop_single(dims);
  merge_neighbours(one);
  return dims;
}

axes merged_in_any_order(axes dims, char*& data) {
  for (axis& one : dims) {
    if (one.stride >= 0 || one.size == 0) continue;
    data += one.stride * (one.size - 1);
    one.stride = -one.stride;
  }
  axes* const one[] = {&dims};
  merge_together(one);
  return dims;
}

void merge_together(std::span<axes* const> all) {
  for (axes* dims : all) drop_single(*dims);
  const auto weight = [&](std::size_t k) {
    std::int64_t total = 0;
    for (const axes* dims : all) total += std::abs((*dims)[k].stride);
    return total;
  };
  for (std::size_t next = 1; next < all[0]->size(); ++next) {
    for (std::size_t k = next; k > 0 && weight(k - 1) < weight(k); --k) {
      for (axes* dims : all) std::swap((*dims)[k - 1], (*dims)[k]);
    }
  }
  merge_neighbours(all);
}

std::optional<shape> broadcast_shape(shape a, shape b) {
  if (a.size() < b.size()) std::swap(a, b);
  for (auto mine = a.rbegin(), other = b.rbegin(); other != b.rend(); ++mine, ++other) {
    if (*mine == 1) *mine = *other;
    if (*other != 1 && *other != *mine) return std::nullopt;
  }
  return a;
}

axes broadcast(axes dims, const shape& sizes) {
  dims.insert(dims.begin(), sizes.size() - dims.size(), {1, 0});
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    if (dims[k].size != sizes[k]) dims[k] = {sizes[k], 0};
  }
  return dims;
}

elements part_of(const elements& x, int which) {
  const dtype type = part_type(x.type);
  const unsigned twists = x.twists & ~conjugated;
  if (which == 0) return {x.data, type, twists};
  return {x.data + about(type).bytes, type, twists == x.twists ? twists : twists ^ negated};
}

byte_range extent_of(const layout& x) {
  if (size_of(x.dims) == 0) return {x.data, x.data};
  byte_range range{x.data, x.data + about(x.type).bytes};
  for (const axis& one : x.dims) {
    (one.stride < 0 ? range.begin : range.end) += one.stride * (one.size - 1);
  }
  return range;
}

bool may_overlap(const layout& a, const layout& b) {
  const byte_range one = extent_of(a);
  const byte_range other = extent_of(b);
  return std::max(one.begin, other.begin) < std::min(one.end, other.end);
}

bool may_overlap_itself(const layout& x) {
  if (size_of(x.dims) == 0) return false;
  char* first = x.data;
  const axes dims = merged_in_any_order(x.dims, first);
  std::int64_t reach = about(x.type).bytes;
  for (auto one = dims.rbegin(); one != dims.rend(); ++one) {
    if (one->stride < reach) return true;
    reach += one->stride * (one->size - 1);
  }
  return false;
}

bool are_same(const layout& a, const layout& b) {
  return a.data == b.data && a.type == b.type && a.twists == b.twists &&
         std::ranges::equal(a.dims, b.dims, [](const axis& one, const axis& other) {
           return one.size == other.size && (one.size == 1 || one.stride == other.stride);
         });
}

boxes::boxes(const axes& dims, std::int64_t most) : whole_from_{dims.size()} {
  for (; whole_from_ > 0 && dims[whole_from_ - 1].size <= most; --whole_from_) {
    most /= dims[whole_from_ - 1].size;
  }
  if (whole_from_ == 0) return;
  const std::int64_t size = dims[whole_from_ - 1].size;
  length_ = divided_up(size, divided_up(size, most));  // Evenly, so that the last is no sliver.
  count_ = divided_up(size, length_);
  for (std::size_t k = 0; k + 1 < whole_from_; ++k) count_ *= dims[k].size;
}

layout boxes::cut(const elements& x, const axes& dims, std::int64_t k) const {
  layout box{x, dims};
  std::int64_t length = length_;
  for (std::size_t d = whole_from_; d-- > 0; length = 1) {
    const std::int64_t count = divided_up(dims[d].size, length);
    const std::int64_t first = k % count * length;
    k /= count;
    box.data += first * dims[d].stride;
    box.dims[d].size = std::min(length, dims[d].size - first);
  }
  return box;
}

}  // namespace twinvec::python
