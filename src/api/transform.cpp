#include <array>
#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

#include <twinvec/detail/api/host_job.hpp>
#include <twinvec/detail/api/user_job.hpp>
#include <twinvec/detail/cpu/exact.hpp>
#include <twinvec/detail/cpu/reduce.hpp>

#include "call/reduction.hpp"

namespace twinvec::detail {

namespace {

void require_gpu(const call& call) {
  if (call.state().on_gpu()) return;
  call.refuse(
      "ctx is cpu, which cannot run a device function; use raw or thrust, or make f a __host__ "
      "__device__ lambda, or a class with `static constexpr bool host_callable = true`");
}

void require_cpu(const call& call) {
  if (!call.state().on_gpu()) return;
  call.refuse(std::string{"ctx is "} + to_string(call.state().engine.backend) +
              ", which cannot run a host function; use cpu, or include <twinvec/transform.cuh> and "
              "compile with nvcc");
}

void bind_inputs(call& call, std::span<const any_view> in, std::span<const argument> outputs) {
  const std::size_t count = in.size() + outputs.size();
  if (count == 0 || count > operands::most) call.refuse("in has no operands, or too many");
  std::array<argument, operands::most> inputs;
  for (std::size_t k = 0; k < in.size(); ++k) {
    inputs[k] = {"in", in[k], any_type, static_cast<int>(k)};
  }
  call.bind(std::span{inputs}.first(in.size()), outputs);
}

/// A block of terms stays in the first-level cache between the function and the sum.
constexpr std::int64_t block_length = 2048;

int threads_of(const call& call) {
  return cpu::threads_for(call.size(), call.state().engine.cpu_threads);
}

/// Calls work(piece, first, end) for blocks of the call's elements; one thread does all of a piece.
/// No exception may leave an OpenMP thread, so that of the earliest block is thrown afterwards.
void for_each_block(const call& call, int threads,
                    function_ref<void(int, std::int64_t, std::int64_t)> work) {
  std::atomic<std::int64_t> failed_at = call.size();
  std::exception_ptr failure;
  std::mutex failing;
  cpu::in_parallel(threads, call.size(), [&](int piece, std::int64_t first, std::int64_t end) {
    try {
      for (; first < lesser(end, failed_at.load()); first += block_length) {
        work(piece, first, lesser(first + block_length, end));
      }
    } catch (...) {
      const std::scoped_lock lock{failing};
      if (first > failed_at) return;
      failed_at = first;
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

/// Gives each piece a total, from `start`, and calls add(total, terms) for each of its blocks.
template <class T, class Total, class Add>
std::vector<Total> totals_of_pieces(const call& call, host_loop terms, const Total& start,
                                    Add add) {
  const int threads = threads_of(call);
  std::vector<Total> totals(static_cast<std::size_t>(cpu::pieces_for(threads, call.size())), start);
  for_each_block(call, threads, [&](int piece, std::int64_t first, std::int64_t end) {
    T block[block_length];
    terms(first, end, block, 1);
    add(totals[static_cast<std::size_t>(piece)], {{{block, 1}}, end - first});
  });
  return totals;
}

/// Both passes over terms of type T; the first adds them into a `Sum`.
template <class T, class Sum>
void sum_blocks(call& call, reduction reduction, host_loop terms) {
  using fold = summing<sum_terms<T>, Sum>;
  using accumulator = typename fold::accumulator;
  const auto first_pass = [&](const operands&, const delivery& to) {
    const auto add = [&](accumulator& total, const operands_of<fold>& block) {
      const fold plain{};
      const auto folder = cpu::folder_of(plain, block, to.goal.type);
      total.merge(cpu::fold_range(folder, {}, 0, block.size, folder.starts_deep));
    };
    auto total = accumulator::identity();
    for (const accumulator& piece : totals_of_pieces<T>(call, terms, total, add)) {
      total.merge(piece);
    }
    to.deliver(total);
  };
  const auto second_pass = [&](const operands&, const delivery& to, unsigned wanted) {
    if (wanted == 0 && to.control->undecided == 0) return;
    const auto add = [](fixed_point& total, const operands_of<fold>& block) {
      add_total(total, cpu::add_range(sum_terms<T>{}, block, 0, block.size)[0]);
    };
    fixed_point total{};
    for (const fixed_point& piece : totals_of_pieces<T>(call, terms, total, add)) {
      add_total(total, piece);
    }
    to.deliver_exact(&total, 1);
  };
  reduction.kind = accumulator_kind::of<accumulator>();
  reduction.first = first_pass;
  reduction.second = second_pass;
  reduction.rounds = 1;
  run(call, reduction);
}

}  // namespace

void transform_on_host(context& ctx, host_loop values, const any_view& out,
                       std::span<const any_view> in) {
  call call{ctx, "transform"};
  require_cpu(call);
  const argument output{"out", out, any_type};
  bind_inputs(call, in, {&output, 1});
  for_each_block(call, threads_of(call), [&](int, std::int64_t first, std::int64_t end) {
    values(first, end, element_at(out.pointer, first * out.stride, out.element_bytes), out.stride);
  });
}

void transform_sum_on_host(context& ctx, host_loop terms, element type,
                           std::span<const any_view> in, const destination& to) {
  call call{ctx, "transform_sum"};
  require_cpu(call);
  bind_inputs(call, in, {});
  const reduction reduction = plan(call, formula::sum, to, type | f64);
  if (type == f64) {
    sum_blocks<double, enclosure>(call, reduction, terms);
  } else if (to.view.type == f64) {
    sum_blocks<float, enclosure>(call, reduction, terms);
  } else {
    sum_blocks<float, interval>(call, reduction, terms);
  }
}

void transform(context& ctx, user_loop map, const any_view& out, std::span<const any_view> in) {
  call call{ctx, "transform"};
  require_gpu(call);
  const argument output{"out", out, any_type};
  bind_inputs(call, in, {&output, 1});
  if (call.size() == 0) return;
  call.for_each_chunk(
      [&](const operands& data, std::int64_t) { map(call.state().engine, data, {}, 0); });
  call.finish();
}

void transform_sum(context& ctx, user_loop first, user_loop second, std::span<const any_view> in,
                   const destination& to) {
  call call{ctx, "transform_sum"};
  engine& engine = call.state().engine;
  require_gpu(call);
  bind_inputs(call, in, {});
  const auto first_pass = [&](const operands& data, const delivery& delivery) {
    first(engine, data, delivery, 0);
  };
  const auto second_pass = [&](const operands& data, const delivery& delivery, unsigned wanted) {
    second(engine, data, delivery, wanted);
  };
  reduction reduction = plan(call, formula::sum, to, float_or_double);
  reduction.kind = to.view.type == f32 ? accumulator_kind::of<sums<deep_pass<float>, 1>>()
                                       : accumulator_kind::of<sums<deep_pass<double>, 1>>();
  reduction.first = first_pass;
  reduction.second = second_pass;
  reduction.rounds = 1;
  run(call, reduction);
}

}  // namespace twinvec::detail
