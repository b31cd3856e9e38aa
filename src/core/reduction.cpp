#include "core/reduction.hpp"

#include <algorithm>
#include <array>

#include <twinvec/error.hpp>

namespace twinvec::detail {

namespace {

/// Of one reduction: the eight dots of a pass.
constexpr int most_results = 8;

std::int64_t bytes_of_result(const goal& aim) { return aim.type == f32 || aim.type == i32 ? 4 : 8; }

/// The results that second pass number `pass` gives.
goal goal_of_pass(const reduction& job, goal aim, int pass) {
  if (job.second_passes > 1) {
    aim.first += pass * aim.stride_bytes;
    aim.results = 1;
  }
  return aim;
}

/// The same results, as bits.
unsigned gate_of_pass(const reduction& job, int pass) {
  return job.second_passes > 1 ? 1U << pass : ~0U;
}

/// Both passes go on the stream, and the device decides whether the second does anything.
void queue(call& request, const reduction& job) {
  context_state& state = request.state();
  request.for_each_chunk([&](const operands& data, std::int64_t) {
    job.first(data, {job.aim, {}, state.status, state.overflowed()});
    for (int pass = 0; pass < job.second_passes; ++pass) {
      job.second(
          data,
          {goal_of_pass(job, job.aim, pass), {}, state.status, nullptr, gate_of_pass(job, pass)},
          pass);
    }
  });
}

peers::share wait_for_first_pass(call& request, const reduction& job) {
  context_state& state = request.state();
  peers::share mine{request.size(), {}, {}};
  request.for_each_chunk([&](const operands& data, std::int64_t first) {
    job.first(data, {job.aim, state.expect_message(), state.status});
    const std::size_t bytes = job.kind.bytes;
    const auto count = static_cast<std::size_t>(state.machine.posted_totals);
    std::byte totals[mailbox::most_totals * peers::share::most_bytes];
    state.receive(totals, count * bytes);
    for (std::size_t k = 0; k < count; ++k) {
      if (first == 0 && k == 0) {
        std::memcpy(mine.total, totals, bytes);
      } else {
        job.kind.merge(mine.total, totals + k * bytes, first);
      }
    }
  });
  return mine;
}

/// Every process merges the same shares in the same order, so all agree on what is undecided.
peers::share merge_with_peers(const call& request, const reduction& job, peers::share mine) {
  const goal& aim = job.aim;
  mine.signature[0] = static_cast<std::int64_t>(std::hash<std::string_view>{}(request.function()));
  mine.signature[1] = aim.ddof;
  mine.signature[2] = std::int64_t{request.arguments()[0].view.type} << 48 |
                      std::int64_t{aim.type} << 32 | std::int64_t{aim.results} << 16 |
                      static_cast<std::int64_t>(job.kind.bytes);
  const std::span<const peers::share> shares = job.group->exchange(mine);
  peers::share all = shares.front();
  for (const peers::share& next : shares.subspan(1)) {
    if (!std::ranges::equal(next.signature, all.signature)) {
      request.refuse("the ranks differ in the call, its element type, ddof or accuracy");
    }
    job.kind.merge(all.total, next.total, all.count);
    all.count += next.count;
  }
  return all;
}

/// Copies results that the host rounded, in `local`, to where the caller wants them.
void store(const call& request, const reduction& job, const goal& local) {
  const auto bytes = static_cast<std::size_t>(local.stride_bytes);
  for (int k = 0; k < local.results; ++k) {
    char* to = static_cast<char*>(job.result.view.pointer) + k * job.aim.stride_bytes;
    if (job.result.where == place::device) {
      request.state().copy(to, &local.result<char>(k), bytes);
    } else {
      std::memcpy(to, &local.result<char>(k), bytes);
    }
  }
}

/// The host gets the totals, rounds them, and asks for a second pass only if it needs one.
void wait(call& request, const reduction& job) {
  request.state().refuse_capture(request.function());
  peers::share total = wait_for_first_pass(request, job);
  if (job.group != nullptr) {
    // This can throw, and after the last exchange the peers would not hear of that.
    request.finish();
    total = merge_with_peers(request, job, total);
  }

  alignas(8) char results[most_results * 8];
  goal aim = job.aim;
  aim.count = total.count;
  aim.first = results;
  aim.stride_bytes = bytes_of_result(aim);
  if (job.group != nullptr) check_count(request, aim);

  const unsigned undecided = job.kind.finish(total.total, aim);
  if (undecided != 0 && job.second_passes == 0) {
    throw overflow{std::string{"twinvec::"} + request.function() +
                   ": the result does not fit in 64 bits"};
  }
  for (int pass = 0; pass < job.second_passes; ++pass) {
    if ((undecided & gate_of_pass(job, pass)) == 0) continue;
    std::array<fixed_point, engine::totals_per_copy> storage{};
    const std::span totals = std::span{storage}.first(static_cast<std::size_t>(job.totals));
    add_second_pass(
        request, [&](const operands& data, const delivery& to) { job.second(data, to, pass); },
        totals);
    if (job.group != nullptr) job.group->add(totals);
    finish_exact(goal_of_pass(job, aim, pass), totals.data());
    ++request.state().waited_second_passes;
  }
  store(request, job, aim);
}

}  // namespace

goal goal_for(formula what, const argument& result, std::int64_t ddof) {
  const any_view& view = result.view;
  const auto bytes = static_cast<std::int64_t>(view.element_bytes);
  auto* first = static_cast<char*>(result.for_kernels);
  if ((view.type & complexes) != 0) {
    return {what, view.type == c32 ? f32 : f64, 2, 0, ddof, first, bytes / 2};
  }
  return {what, what == formula::index ? i64 : view.type, 1, 0, ddof, first, view.stride * bytes};
}

reduction plan(call& request, formula what, const destination& to, std::int64_t ddof) {
  const argument result = request.result(to.view, 1);
  return {goal_for(what, result, ddof), result, to.group};
}

void check_count(const call& request, const goal& aim, const char* what) {
  if (aim.what == formula::sum || aim.what == formula::root) return;
  if (aim.count == 0) request.refuse(std::string{what} + " is empty");
  if (aim.ddof < 0 || aim.ddof >= aim.count) {
    request.refuse("ddof is " + std::to_string(aim.ddof) + " but " + what + " has " +
                   elements_text(static_cast<std::size_t>(aim.count)) + "; use 0 to " +
                   std::to_string(aim.count - 1));
  }
}

void add_second_pass(call& request, queue_pass pass, std::span<fixed_point> totals) {
  context_state& state = request.state();
  request.for_each_chunk([&](const operands& data, std::int64_t) {
    pass(data, {{}, state.expect_message(), state.status});
    fixed_point received[engine::totals_per_copy];
    state.receive(received, totals.size_bytes());
    for (std::size_t k = 0; k < totals.size(); ++k) add_total(totals[k], received[k]);
  });
}

void run(call& request, reduction job) {
  job.aim.count = request.size();
  if (job.group == nullptr) check_count(request, job.aim);
  if (job.group != nullptr || job.result.where == place::host || request.is_staged()) {
    wait(request, job);
  } else {
    queue(request, job);
  }
  if (job.group == nullptr) request.finish();
}

}  // namespace twinvec::detail
