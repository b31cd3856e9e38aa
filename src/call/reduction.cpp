#include "call/reduction.hpp"

#include <algorithm>
#include <array>

#include <twinvec/error.hpp>

namespace twinvec::detail {

namespace {

/// Of one reduction: the eight dots of a pass.
constexpr int most_results = 8;

std::int64_t bytes_of_result(const goal& goal) {
  return goal.type == f32 || goal.type == i32 ? 4 : 8;
}

/// Of one round of a second pass: the parts of a complex number, or two moments.
constexpr int most_totals = 2;

/// Both passes go on the stream, and the device decides whether the second does anything.
void queue(call& call, const reduction& reduction) {
  context_state& state = call.state();
  delivery to{reduction.goal, {}, state.control, state.overflowed(), true};
  to.goal.kept = &state.control->kept;
  call.for_each_chunk([&](const operands& data, std::int64_t) {
    if (!reduction.skips_first) reduction.first(data, to);
    if (reduction.rounds > 0) reduction.second(data, to, reduction.skips_first ? 1 : 0);
  });
}

peers::first_pass wait_for_first_pass(call& call, const reduction& reduction) {
  context_state& state = call.state();
  peers::first_pass mine{call.size(), {}, {}};
  if (reduction.known_total != nullptr) {
    std::memcpy(mine.total, reduction.known_total, reduction.kind.bytes);
  }
  if (reduction.known_total != nullptr || reduction.skips_first) return mine;
  const bool is_whole = reduction.peers == nullptr && !call.is_staged() && call.parts().empty();
  call.for_each_chunk([&](const operands& data, std::int64_t first) {
    reduction.first(data,
                    {reduction.goal, state.expect_message(), state.control, nullptr, is_whole});
    const std::size_t bytes = reduction.kind.bytes;
    const auto count = static_cast<std::size_t>(state.engine.totals_left);
    std::byte totals[mailbox::most_totals * peers::first_pass::most_bytes];
    state.receive(totals, count * bytes);
    for (std::size_t k = 0; k < count; ++k) {
      if (first == 0 && k == 0) {
        std::memcpy(mine.total, totals, bytes);
      } else {
        reduction.kind.merge(mine.total, totals + k * bytes, first);
      }
    }
  });
  return mine;
}

/// Every process merges the same totals in the same order, so all agree on what is undecided.
peers::first_pass merge_with_peers(const call& call, const reduction& reduction,
                                   peers::first_pass mine) {
  const goal& goal = reduction.goal;
  mine.signature[0] = static_cast<std::int64_t>(std::hash<std::string_view>{}(call.function()));
  mine.signature[1] = goal.ddof;
  mine.signature[2] = std::int64_t{call.arguments()[0].view.type} << 48 |
                      std::int64_t{goal.type} << 32 | std::int64_t{goal.results} << 16 |
                      std::int64_t{reduction.takes_few} << 15 |
                      static_cast<std::int64_t>(reduction.kind.bytes);
  const std::span<const peers::first_pass> found = reduction.peers->exchange(mine);
  peers::first_pass all = found.front();
  for (const peers::first_pass& next : found.subspan(1)) {
    reduction.kind.merge(all.total, next.total, all.count);
    all.count += next.count;
  }
  return all;
}

enum class way { from_caller, to_caller };

/// Copies results between `local`, where the host rounds them, and where the caller has them.
void move_results(const call& call, const reduction& reduction, const goal& local, way going) {
  const auto bytes = static_cast<std::size_t>(local.stride_bytes);
  for (int k = 0; k < local.results; ++k) {
    char* to = static_cast<char*>(reduction.result.view.pointer) + k * reduction.goal.stride_bytes;
    char* from = &local.result<char>(k);
    if (going == way::from_caller) std::swap(to, from);
    if (reduction.result.where == place::device) {
      call.state().copy(to, from, bytes);
    } else {
      std::memcpy(to, from, bytes);
    }
  }
}

/// The host gets the totals, rounds them, and asks for a second pass only if it needs one.
void wait(call& call, const reduction& reduction) {
  call.state().refuse_capture(call.function());
  peers::first_pass total = wait_for_first_pass(call, reduction);
  call.state().report_faults();
  if (reduction.peers != nullptr) {
    // This can throw, and after the last exchange the peers would not hear of that.
    call.finish();
    total = merge_with_peers(call, reduction, total);
  }

  alignas(8) char results[most_results * 8];
  std::uint64_t kept[most_totals];
  goal goal = reduction.goal;
  goal.kept = kept;
  goal.count = total.count;
  goal.first = results;
  goal.stride_bytes = bytes_of_result(goal);
  if (reduction.peers != nullptr) check_count(call, goal, reduction.takes_few);
  if (goal.adds) move_results(call, reduction, goal, way::from_caller);

  const unsigned undecided = reduction.skips_first ? 1 : reduction.kind.finish(total.total, goal);
  if (undecided != 0 && reduction.rounds == 0) {
    throw overflow{std::string{"twinvec::"} + call.function() +
                   ": the result does not fit in 64 bits"};
  }
  for (int round = 0; round < reduction.rounds; ++round) {
    if (!is_wanted(undecided, round, reduction.rounds)) continue;
    std::array<fixed_point, most_totals> storage{};
    const std::span totals = std::span{storage}.first(static_cast<std::size_t>(reduction.totals));
    add_second_pass(
        call,
        [&](const operands& data, const delivery& to) { reduction.second(data, to, 1U << round); },
        totals);
    if (reduction.peers != nullptr) reduction.peers->add(totals);
    for_round({goal}, round, reduction.rounds)
        .goal.finish(number_of(totals.front()), number_of(totals.back()));
    ++call.state().waited_second_passes;
  }
  move_results(call, reduction, goal, way::to_caller);
}

}  // namespace

goal goal_for(formula what, const argument& result, std::int64_t ddof) {
  const any_view& view = result.view;
  const auto bytes = static_cast<std::int64_t>(view.element_bytes);
  auto* first = static_cast<char*>(result.for_kernels);
  const std::int64_t next = view.stride * bytes;
  const bool is_complex = (view.type & complexes) != 0;
  return {.what = what,
          .type = what == formula::index ? i64 : part_of(view.type),
          .results = is_complex ? 2 : 1,
          .ddof = ddof,
          .first = first,
          .stride_bytes = is_complex ? bytes / 2 : next,
          .row_bytes = next};
}

reduction plan(call& call, formula what, const destination& to, unsigned types, std::int64_t ddof) {
  const argument result = call.result(to.view, types, 1);
  return {goal_for(what, result, ddof), result, to.peers};
}

void check_count(const call& call, const goal& goal, bool takes_few, const char* what) {
  if (goal.what == formula::sum || goal.what == formula::root) return;
  if (takes_few) {
    if (goal.ddof < 0) call.refuse("ddof is " + std::to_string(goal.ddof) + "; use 0 or more");
    return;
  }
  if (goal.count == 0) call.refuse(std::string{what} + " is empty");
  if (goal.ddof < 0 || goal.ddof >= goal.count) {
    call.refuse("ddof is " + std::to_string(goal.ddof) + " but " + what + " has " +
                elements_text(static_cast<std::size_t>(goal.count)) + "; use 0 to " +
                std::to_string(goal.count - 1));
  }
}

void add_second_pass(call& call, queue_pass pass, std::span<fixed_point> totals) {
  context_state& state = call.state();
  call.for_each_chunk([&](const operands& data, std::int64_t) {
    pass(data, {{}, state.expect_message(), state.control});
    fixed_point received[most_totals];
    state.receive(received, totals.size_bytes());
    state.report_faults();
    for (std::size_t k = 0; k < totals.size(); ++k) add_total(totals[k], received[k]);
  });
}

const void* find_origin(const call& call, const reduction& reduction) {
  const argument& x = call.arguments()[0];
  if (reduction.peers != nullptr || call.size() == 0) return nullptr;
  if (!x.staged) return x.for_kernels;
  call.state().refuse_capture(call.function());
  gpu::wait(call.state().engine.stream);  // Queued work may still be writing pinned memory.
  return x.view.pointer;
}

void run(call& call, reduction reduction) {
  reduction.goal.count = call.size();
  if (reduction.peers == nullptr) check_count(call, reduction.goal, reduction.takes_few);
  // The cpu's passes write to the host themselves. Only a wait reports an integer's overflow.
  const bool is_reachable =
      call.state().on_gpu() ? reduction.result.where != place::host : reduction.rounds > 0;
  if (reduction.peers != nullptr || !is_reachable || call.is_staged() ||
      reduction.known_total != nullptr || !call.parts().empty()) {
    wait(call, reduction);
  } else {
    queue(call, reduction);
  }
  if (reduction.peers == nullptr) call.finish();
}

}  // namespace twinvec::detail
