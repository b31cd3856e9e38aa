#pragma once
// A scan in three steps, for workers that cannot talk to each other: the exact totals of pieces of
// the rows, a scan of those as integers, and the outputs of each piece.

#include "scan_plan.hpp"

namespace twinvec::detail {

/// Runs one of the two steps that walk. A back end may instead keep several workers in step.
template <class Step>
TWINVEC_HOST_DEVICE void walk_alone(const Step& step, std::int64_t worker) {
  typename Step::walk::total rest;
  auto walk = step.begin(worker, rest);
  const auto job = step.plan.job;  // A copy can stay in registers.
  TWINVEC_NO_UNROLL
  while (!walk.is_done()) walk.step(job, rest);
  step.end(worker, walk, rest);
}

/// A slot gets the total of the piece before its own; a row's first gets the carry. If there are
/// parts, the same step first finds their totals.
template <class Op>
struct total_pieces {
  using walk = scan_walk<Op, false>;
  scan_plan<Op> plan;
  bool of_parts;
  bool backwards;

  /// Columns are read from the end, which leaves in the cache what the last step needs first.
  total_pieces(const scan_plan<Op>& whole, bool for_parts)
      : plan{whole}, of_parts{for_parts}, backwards{whole.across} {
    scan_job<Op>& job = plan.job;
    job.exclusive = false;  // Every element counts.
    if (!backwards) return;
    job.x.pointer = job.op.element_at(job.x.pointer, job.x.offset(0, job.length - 1));
    job.x.stride = -job.x.stride;
  }

  /// How many elements most workers take.
  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t usual_length() const {
    return plan.has_parts() && !of_parts ? 0 : plan.part_length;
  }

  TWINVEC_HOST_DEVICE walk begin(std::int64_t worker, typename walk::total& rest) const {
    const auto [row, index] = plan.place_of(worker, plan.pieces * (of_parts ? plan.parts : 1));
    rest.clear();
    std::int64_t first = index;
    std::int64_t end = index + 1;
    if (!of_parts) {
      if (index == 0 && !plan.job.starts_rows) rest.assign(plan.job.carries[row]);
      end = index * plan.parts;
      first = plan.add_easy_parts(row, greater<std::int64_t>(end - plan.parts, 0), end, rest);
    }
    first = plan.start_of(first);
    end = plan.start_of(end);
    if (!backwards) return {plan.job, row, first, end, rest};
    return {plan.job, row, plan.job.length - end, plan.job.length - first, rest};
  }

  TWINVEC_HOST_DEVICE void end(std::int64_t worker, const walk& done,
                               typename walk::total& rest) const {
    done.total_into(rest);
    if constexpr (scan_plan<Op>::can_have_parts) {
      if (of_parts) {
        running_sum<double> sum;
        sum.take_from(rest);
        plan.part_totals[worker] = {sum.high, sum.slack == 0 ? sum.low : not_a_number()};
        return;
      }
    }
    plan.slots[worker].assign(rest);
  }

  TWINVEC_HOST_DEVICE void operator()(std::int64_t worker) const { walk_alone(*this, worker); }
};

/// A round scans groups of the slots that end a run of `spacing`. After all rounds, the sum through
/// any slot is that of one slot from each round, as in a Fenwick tree.
template <class Op>
struct scan_slots {
  scan_plan<Op> plan;
  std::int64_t spacing;
  std::int64_t groups;

  TWINVEC_HOST_DEVICE void operator()(std::int64_t worker) const {
    const auto [row, group] = plan.place_of(worker, groups);
    const std::int64_t first = group * plan.fan_in * spacing;
    const std::int64_t end = lesser(first + plan.fan_in * spacing, plan.pieces);
    typename scan_plan<Op>::total sum;
    sum.clear();
    TWINVEC_NO_UNROLL
    for (std::int64_t piece = first + spacing - 1; piece < end; piece += spacing) {
      sum.merge(plan.slot(row, piece));
      plan.slot(row, piece).assign(sum);
    }
  }
};

template <class Op>
struct finish_pieces {
  using walk = scan_walk<Op, true>;
  scan_plan<Op> plan;

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t usual_length() const { return plan.part_length; }

  TWINVEC_HOST_DEVICE walk begin(std::int64_t worker, typename walk::total& rest) const {
    const auto [row, part] = plan.place_of(worker, plan.pieces * plan.parts);
    const std::int64_t piece = plan.has_parts() ? part / plan.parts : part;
    rest.clear();
    if (plan.pieces > 1) {
      TWINVEC_NO_UNROLL
      for (std::int64_t left = piece + 1, span = plan.fan_in; left > 0; span <<= plan.fan_in_bits) {
        if ((left & (span - 1)) != 0) rest.merge(plan.slot(row, left - 1));
        left &= -span;
      }
    } else if (!plan.job.starts_rows) {
      rest.assign(plan.job.carries[row]);
    }
    std::int64_t end = part + 1;
    if (plan.has_parts()) {
      if (!is_finite(plan.total_of(row, part).low)) end = (piece + 1) * plan.parts;
      if (plan.add_easy_parts(row, piece * plan.parts, part, rest) < part) end = part;
    }
    return {plan.job, row, plan.start_of(part), plan.start_of(end), rest};
  }

  TWINVEC_HOST_DEVICE void end(std::int64_t worker, const walk& done,
                               typename walk::total& rest) const {
    if (done.second_passes() != 0) plan.job.count_second_passes(done.second_passes());
    if (plan.job.ends_rows) return;
    const auto [row, piece] = plan.place_of(worker, plan.pieces);  // Chunks have no parts.
    if (piece + 1 < plan.pieces) return;
    done.total_into(rest);
    plan.job.carries[row].assign(rest);
  }

  TWINVEC_HOST_DEVICE void operator()(std::int64_t worker) const { walk_alone(*this, worker); }
};

/// Calls for_each(count, step) to have step(0) to step(count - 1) run.
template <class Op, class ForEach>
void scan_in_pieces(engine& engine, scan_plan<Op> plan, ForEach for_each) {
  const scan_memory memory{engine, plan.bytes(), plan.job.free_scratch_bytes};
  plan.slots = static_cast<decltype(plan.slots)>(memory.get());
  plan.part_totals = reinterpret_cast<part_total*>(plan.slots + plan.slot_count());

  if (plan.has_parts()) for_each(plan.workers(), total_pieces<Op>{plan, true});
  if (plan.pieces > 1) for_each(plan.slot_count(), total_pieces<Op>{plan, false});
  for (std::int64_t spacing = 1; 2 * spacing <= plan.pieces; spacing *= plan.fan_in) {
    const std::int64_t groups = divide_rounding_up(plan.pieces / spacing, plan.fan_in);
    for_each(groups * plan.job.count, scan_slots<Op>{plan, spacing, groups});
  }
  for_each(plan.workers(), finish_pieces<Op>{plan});
}

}  // namespace twinvec::detail
