#include "batches.hpp"

#include <algorithm>
#include <cstdlib>

#include <twinvec/elementwise.hpp>

namespace twinvec::python {

namespace {

constexpr std::size_t most_operands = 3;

axis only(const axes& dims) { return dims.empty() ? axis{1, 0} : dims.front(); }

/// Whether to leave rows in place although that takes a call for each line of the last outer axis.
/// Short calls cost more than a trip through the buffer, which joins them.
bool suits_calls(const worker& worker, std::int64_t calls, std::int64_t elements_each) {
  constexpr std::int64_t few = 4;
  return calls <= few || elements_each >= (worker.on_device() ? 1 << 20 : 1 << 7);
}

row_batch batch_of(const worker& worker, char* data, dtype type, axis across, axis along) {
  return {worker.view(data, type, along.size, along.stride), static_cast<std::size_t>(across.size),
          across.stride / about(type).bytes};
}

detail::any_batch writable(detail::any_batch rows) {
  rows.is_writable = true;
  return rows;
}

/// Presents boxes of one operand's rows to the library.
class window {
 public:
  /// No box has more than `most_rows`.
  row_batch open(worker& worker, const operand& x, const layout& box, std::int64_t most_rows) {
    const axes across = merged(box.dims);
    is_buffered_ = !x.is_direct() || across.size() > 1;
    if (!is_buffered_) return batch_of(worker, box.data, x.working, only(across), only(x.inner));

    const std::int64_t count = size_of(across);
    const std::int64_t length = size_of(x.inner);
    const std::int64_t bytes = about(x.working).bytes;
    const bool repeats_one_row = across.size() == 1 && across[0].stride == 0;
    // The buffer keeps the nearest elements together, so that both sides of a copy run in order.
    const bool as_columns = !repeats_one_row && !across.empty() && !x.inner.empty() &&
                            std::abs(across.back().stride) < std::abs(x.inner.back().stride);
    const axis down{count, repeats_one_row ? 0 : as_columns ? bytes : length * bytes};
    const axis along{length, as_columns ? count * bytes : bytes};
    const axes distinct = repeats_one_row ? axes{} : across;
    if (buffer_.data == nullptr) buffer_.data = worker.allocate(most_rows * length * bytes);
    buffer_.type = x.working;
    buffer_.dims =
        joined(packed(shape_of(distinct), down.stride), packed(shape_of(x.inner), along.stride));
    source_ = {box, joined(distinct, x.inner)};
    if (x.use != use::written) worker.convert(source_, buffer_);
    return batch_of(worker, buffer_.data, x.working, down, along);
  }

  void close(const worker& worker, const operand& x) const {
    if (is_buffered_ && x.use != use::read) worker.convert(buffer_, source_);
  }

 private:
  bool is_buffered_ = false;
  layout source_;
  layout buffer_;
};

}  // namespace

bool operand::is_direct() const {
  const bool has_same_bits =
      at.type == working || (at.type == dtype::uint64 && working == dtype::int64);
  if (!has_same_bits || at.twists != 0 || inner.size() > 1) return false;
  const auto is_whole = [&](const axis& one) { return one.stride % about(working).bytes == 0; };
  return reinterpret_cast<std::uintptr_t>(at.data) % about(part_type(working)).bytes == 0 &&
         std::ranges::all_of(outer, is_whole) && std::ranges::all_of(inner, is_whole);
}

detail::any_batch row_batch::rows() const {
  return count == 1 ? first : writable({first, count, step});
}

detail::any_batch row_batch::transposed() const {
  return writable({heads(), first.size, first.stride});
}

detail::any_view row_batch::row(std::size_t k) const {
  detail::any_view one = first;
  one.pointer =
      detail::element_at(first.pointer, static_cast<std::int64_t>(k) * step, first.element_bytes);
  return one;
}

detail::any_view row_batch::heads() const {
  detail::any_view column = first;
  column.size = count;
  column.stride = step;
  return column;
}

void for_each_batch(worker& worker, std::span<operand> operands,
                    detail::function_ref<void(std::span<const row_batch>)> work) {
  const axes& outer = operands[0].outer;
  const std::int64_t count = size_of(outer);
  if (count == 0) return;
  axes* outers[most_operands];
  std::int64_t length = 1;
  for (std::size_t k = 0; k < operands.size(); ++k) {
    outers[k] = &operands[k].outer;
    length = std::max(length, size_of(operands[k].inner));
  }
  merge_together({outers, operands.size()});

  const std::int64_t line = outer.empty() ? 1 : outer.back().size;
  const bool stays = std::ranges::all_of(operands, &operand::is_direct) &&
                     suits_calls(worker, count / line, line * length);
  const std::int64_t most_rows =
      stays ? line : std::clamp<std::int64_t>(worker.buffer_elements() / length, 1, count);
  const boxes parts{outer, most_rows};
  window windows[most_operands];
  row_batch batches[most_operands];
  for (std::int64_t part = 0; part < parts.count(); ++part) {
    for (std::size_t k = 0; k < operands.size(); ++k) {
      const operand& x = operands[k];
      batches[k] = windows[k].open(worker, x, parts.cut(x.at, x.outer, part), most_rows);
    }
    work({batches, operands.size()});
    for (std::size_t k = 0; k < operands.size(); ++k) windows[k].close(worker, operands[k]);
  }
}

detail::any_view as_vector(worker& worker, const layout& x, dtype type) {
  if (size_of(x.dims) == 0) return worker.view(nullptr, type, 0);
  return window{}.open(worker, {x, type, {}, merged(x.dims)}, {x, {}}, 1).first;
}

void fill(worker& worker, const layout& x, double value) {
  operand all[] = {{x, about(x.type).working, x.dims, {}, use::written}};
  host_number number{value, widened(all[0].working)};
  for_each_batch(worker, all, [&](std::span<const row_batch> batch) {
    detail::fill(worker.ctx(), number.view(), batch[0].heads());
  });
}

}  // namespace twinvec::python
