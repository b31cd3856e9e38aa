// Rows, columns and segments with host arguments: groups of whole rows go through staging memory.

#include <algorithm>
#include <vector>

#include "core/batch_call.hpp"

namespace twinvec::detail {

namespace {

class row_stager {
 public:
  explicit row_stager(const batch_call& batch) : batch_{batch}, state_{batch.request.state()} {
    for (const argument& x : batch.inputs()) {
      bytes_per_element_ += x.staged ? x.view.element_bytes : 0;
    }
    if (batch.segments) read_offsets();
  }

  /// The elements before row r, were the rows packed.
  [[nodiscard]] std::int64_t start(std::int64_t r) const {
    return batch_.segments ? offsets_[static_cast<std::size_t>(r)] : r * batch_.aim.count;
  }

  /// The end of the longest group from row `first` that fits; `first` if that row alone does not.
  [[nodiscard]] std::int64_t group_end(std::int64_t first) const {
    std::int64_t fits = first;
    for (std::int64_t too_many = batch_.count + 1; too_many - fits > 1;) {
      const std::int64_t middle = fits + (too_many - fits) / 2;
      (bytes_for(first, middle) <= state_.stage.limit() ? fits : too_many) = middle;
    }
    return fits;
  }

  void reduce_group(std::int64_t first, std::int64_t end, const row_reducers& reduce) {
    area_ = state_.stage.reserve(bytes_for(first, end));
    used_ = 0;
    row_set rows = batch_.rows();
    rows.count = end - first;
    for (std::size_t k = 0; k < batch_.input_count; ++k) place_input(k, first, rows);
    if (batch_.segments) place_offsets(first, rows);
    if (used_ > 0) gpu::queue_copy(area_.device, area_.pinned, used_, state_.machine.stream);

    // The results start as they are, so that one which overflows stays unwritten.
    const argument& result = batch_.result;
    const std::size_t bytes = result.view.element_bytes;
    const std::int64_t skipped = first * result.view.stride;
    if (!result.staged) {
      reduce.together(rows, batch_.delivery_to(element_at(result.for_kernels, skipped, bytes),
                                               result.view.stride));
      return gpu::wait(state_.machine.stream);
    }
    char* callers = element_at(result.view.pointer, skipped, bytes);
    const std::size_t all_bytes = static_cast<std::size_t>(rows.count) * bytes;
    const staging::area slot = claim(all_bytes);
    copy_on_host(slot.pinned, 1, callers, result.view.stride, rows.count, bytes,
                 state_.machine.cpu_threads);
    gpu::queue_copy(slot.device, slot.pinned, all_bytes, state_.machine.stream);
    reduce.together(rows, batch_.delivery_to(slot.device, 1));
    state_.copy(slot.pinned, slot.device, all_bytes);
    copy_on_host(callers, result.view.stride, slot.pinned, 1, rows.count, bytes,
                 state_.machine.cpu_threads);
  }

 private:
  void read_offsets() {
    const any_view& given = batch_.offsets.view;
    const std::int64_t reach = batch_.count * given.stride;
    char* first = static_cast<char*>(given.pointer);
    std::vector<char> downloaded;
    if (batch_.offsets.where == place::device) {
      downloaded.resize(static_cast<std::size_t>(std::abs(reach) + 1) * given.element_bytes);
      const std::int64_t lowest = std::min<std::int64_t>(reach, 0);
      state_.copy(downloaded.data(), element_at(first, lowest, given.element_bytes),
                  downloaded.size());
      first = element_at(downloaded.data(), -lowest, given.element_bytes);
    }
    offsets_.resize(given.size);
    for (std::size_t i = 0; i < given.size; ++i) {
      const char* offset =
          element_at(first, static_cast<std::int64_t>(i) * given.stride, given.element_bytes);
      offsets_[i] = given.element_bytes == 8 ? *reinterpret_cast<const std::int64_t*>(offset)
                                             : *reinterpret_cast<const std::int32_t*>(offset);
    }
  }

  [[nodiscard]] std::size_t bytes_for(std::int64_t first, std::int64_t end) const {
    constexpr std::size_t padding = 5 * staging::alignment;  // Four pieces, and the last offset.
    const std::size_t per_row = batch_.result.view.element_bytes + sizeof(std::int64_t);
    return static_cast<std::size_t>(start(end) - start(first)) * bytes_per_element_ +
           static_cast<std::size_t>(end - first) * per_row + padding;
  }

  staging::area claim(std::size_t bytes) {
    const staging::area slot{area_.device + used_, area_.pinned + used_};
    used_ += (bytes + staging::alignment - 1) / staging::alignment * staging::alignment;
    return slot;
  }

  /// Points input k of `rows` at row `first`: packed into the staging memory, or where it lies.
  void place_input(std::size_t k, std::int64_t first, row_set& rows) {
    const argument& x = batch_.first_rows[k];
    const std::size_t bytes = x.view.element_bytes;
    const std::int64_t begin = batch_.segments ? start(first) : 0;
    if (!x.staged) {
      rows.first.at[k].pointer =
          element_at(x.for_kernels, first * batch_.steps[k] + begin * x.view.stride, bytes);
      return;
    }
    const std::int64_t elements = start(first + rows.count) - start(first);
    const staging::area slot = claim(static_cast<std::size_t>(elements) * bytes);
    const bool one_run = batch_.segments || batch_.steps[k] == batch_.aim.count * x.view.stride;
    const std::int64_t run = one_run ? elements : batch_.aim.count;
    for (std::int64_t done = 0, row = first; done < elements; done += run, ++row) {
      copy_on_host(element_at(slot.pinned, done, bytes), 1,
                   batch_.piece(k, row, begin, run).pointer, x.view.stride, run, bytes,
                   state_.machine.cpu_threads);
    }
    rows.first.at[k] = {slot.device, 1};
    rows.steps[k] = batch_.aim.count;
  }

  void place_offsets(std::int64_t first, row_set& rows) {
    const staging::area slot =
        claim(static_cast<std::size_t>(rows.count + 1) * sizeof(std::int64_t));
    for (std::int64_t r = 0; r <= rows.count; ++r) {
      reinterpret_cast<std::int64_t*>(slot.pinned)[r] = start(first + r) - start(first);
    }
    rows.offsets = {slot.device, 1};
    rows.wide_offsets = true;
    rows.first.size = start(first + rows.count) - start(first);
  }

  const batch_call& batch_;
  context_state& state_;
  std::size_t bytes_per_element_ = 0;
  std::vector<std::int64_t> offsets_;
  staging::area area_{};
  std::size_t used_ = 0;
};

}  // namespace

void stage_rows(const batch_call& batch, const row_reducers& reduce) {
  context_state& state = batch.request.state();
  state.refuse_capture(batch.request.function());
  gpu::wait(state.machine.stream);  // Queued work may still be writing a pinned input.
  row_stager stager{batch};
  for (std::int64_t first = 0; first < batch.count;) {
    const std::int64_t end = stager.group_end(first);
    if (end > first) {
      stager.reduce_group(first, end, reduce);
    } else {
      reduce_alone(batch, reduce, first, batch.segments ? stager.start(first) : 0,
                   stager.start(first + 1) - stager.start(first));
    }
    first = std::max(end, first + 1);
  }
}

}  // namespace twinvec::detail
