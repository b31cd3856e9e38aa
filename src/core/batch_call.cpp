#include "core/batch_call.hpp"

#include <algorithm>
#include <utility>

#include "core/overlap.hpp"

namespace twinvec::detail {

batch_call::batch_call(call& caller, formula what, std::int64_t ddof, const any_batch& x,
                       const any_batch* y, const any_view& into)
    : request{caller},
      count{static_cast<std::int64_t>(x.count)},
      input_count{y != nullptr ? 2U : 1U},
      segments{x.offsets.has_value()} {
  if (segments && what != formula::sum) {
    request.refuse("x must be rows or columns; only sum and dot take segments");
  }
  take(0, "x", x);
  if (y != nullptr) {
    if (segments != y->offsets.has_value() ||
        (x.offsets && y->offsets && !are_same(*x.offsets, *y->offsets))) {
      request.refuse("x and y must both be rows, or both be segments with the same offsets");
    }
    if (x.count != y->count) {
      request.refuse("x has " + std::to_string(x.count) + " rows but y has " +
                     std::to_string(y->count));
    }
    if (x.first.size != y->first.size) {
      request.refuse((segments ? "x has " : "a row of x has ") + elements_text(x.first.size) +
                     " but " + (segments ? "y" : "one of y") + " has " +
                     std::to_string(y->first.size));
    }
    take(1, "y", *y);
  }
  if (x.offsets) offsets = request.examine({"offsets", *x.offsets});
  result = request.result(into, x.count);
  check_result_is_apart();
  aim = goal_for(what, result, ddof);
  aim.count = static_cast<std::int64_t>(x.first.size);
  if (count == 0) return;
  check_count(request, aim, "a row of x");
  if (segments) check_offsets();
}

void batch_call::take(std::size_t k, const char* name, const any_batch& batch) {
  any_view first = batch.first;
  if (batch.count == 0) first.size = 0;
  first_rows[k] = request.examine({name, first});
  if (first.size == 0) return;
  steps[k] = batch.step;
  // The first elements of all rows must be addressable too.
  first.size = batch.count;
  first.stride = batch.step;
  request.examine({name, first});
}

void batch_call::check_result_is_apart() const {
  if (overlap(offsets.view, result.view)) request.refuse("result overlaps offsets");
  for (std::size_t k = 0; k < input_count; ++k) {
    // Along whichever direction has fewer lines, and only if the whole matrix's span is touched.
    any_view line = first_rows[k].view;
    if (line.size == 0) continue;
    std::int64_t lines = steps[k] == 0 ? 1 : count;
    std::int64_t step = steps[k];
    const std::int64_t along = static_cast<std::int64_t>(line.size - 1) * line.stride;
    const std::int64_t across = (lines - 1) * step;
    any_view span = line;
    span.pointer = element_at(line.pointer,
                              std::min<std::int64_t>(along, 0) + std::min<std::int64_t>(across, 0),
                              line.element_bytes);
    span.size = static_cast<std::size_t>(std::abs(along) + std::abs(across) + 1);
    span.stride = 1;
    if (!overlap(span, result.view)) continue;

    if (static_cast<std::size_t>(lines) > line.size) {
      lines = static_cast<std::int64_t>(std::exchange(line.size, static_cast<std::size_t>(lines)));
      std::swap(step, line.stride);
    }
    for (std::int64_t l = 0; l < lines; ++l) {
      any_view one = line;
      one.pointer = element_at(line.pointer, l * step, line.element_bytes);
      if (overlap(one, result.view)) request.refuse("result overlaps " + first_rows[k].label());
    }
  }
}

void batch_call::check_offsets() {
  if (offsets.where != place::host && request.state().is_capturing()) return;
  any_view begins = offsets.view;
  begins.type = begins.element_bytes == 4 ? i32 : i64;
  begins.size -= 1;
  any_view ends = begins;
  ends.pointer = element_at(begins.pointer, begins.stride, begins.element_bytes);
  request.bind({{"offsets", begins}, {"offsets", ends}});

  const auto rank_segments = [&](formula what, const any_view& into) {
    with_type<integers>(begins.type, [&]<class Offset>() {
      run_fold(request, plan(request, what, {into}), bad_segment_fold<Offset>{aim.count});
    });
  };
  std::int32_t worst = 0;
  rank_segments(formula::greatest, variable(worst));
  if (worst == 0) return;
  std::int64_t index = 0;
  rank_segments(formula::index, variable(index));
  request.refuse("offsets[" + std::to_string(index) + "] and offsets[" + std::to_string(index + 1) +
                 "] do not bound a segment: offsets must never fall, and must lie from 0 to " +
                 std::to_string(aim.count));
}

bool batch_call::is_staged() const {
  return result.staged || offsets.staged || std::ranges::any_of(inputs(), &argument::staged);
}

row_set batch_call::rows() const {
  row_set all{{},
              count,
              {steps[0], steps[1]},
              {offsets.for_kernels, offsets.view.stride},
              offsets.view.element_bytes == 8};
  all.first.size = aim.count;
  for (std::size_t k = 0; k < input_count; ++k) {
    all.first.at[k] = {first_rows[k].for_kernels, first_rows[k].view.stride};
  }
  return all;
}

row_delivery batch_call::delivery_to(void* first, std::int64_t stride) const {
  row_delivery to{aim, stride * static_cast<std::int64_t>(result.view.element_bytes),
                  request.state().status, request.state().overflowed()};
  to.aim.first = static_cast<char*>(first);
  return to;
}

any_view batch_call::piece(std::size_t k, std::int64_t row, std::int64_t begin,
                           std::int64_t size) const {
  any_view part = first_rows[k].view;
  part.pointer = element_at(part.pointer, row * steps[k] + begin * part.stride, part.element_bytes);
  part.size = static_cast<std::size_t>(size);
  return part;
}

any_view batch_call::result_of(std::int64_t row) const {
  any_view one = result.view;
  one.pointer = element_at(one.pointer, row * one.stride, one.element_bytes);
  one.size = 1;
  return one;
}

void reduce_alone(const batch_call& batch, const row_reducers& reduce, std::int64_t index,
                  std::int64_t begin, std::int64_t size) {
  argument row[2];
  for (std::size_t k = 0; k < batch.input_count; ++k) {
    row[k] = {batch.first_rows[k].name, batch.piece(k, index, begin, size)};
  }
  reduce.alone({row, batch.input_count}, batch.result_of(index));
}

}  // namespace twinvec::detail
