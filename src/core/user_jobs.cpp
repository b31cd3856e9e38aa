#include <array>

#include <twinvec/detail/user_job.hpp>

#include "core/reduction.hpp"

namespace twinvec::detail {

namespace {

void bind_inputs(call& on, std::span<const any_view> in, std::span<const argument> outputs) {
  if (!on.state().on_gpu())
    on.refuse("ctx is cpu, which cannot run a device function; use raw or thrust");
  std::array<argument, operands::most> inputs;
  for (std::size_t k = 0; k < in.size(); ++k) inputs[k] = {"in", in[k], static_cast<int>(k)};
  on.bind(std::span{inputs}.first(in.size()), outputs);
}

}  // namespace

void transform(context& ctx, const user_job& job, const any_view& out,
               std::span<const any_view> in) {
  call on{ctx, "transform"};
  const argument output{"out", out};
  bind_inputs(on, in, {&output, 1});
  if (on.size() == 0) return;
  on.for_each_chunk([&](const operands& data, std::int64_t) {
    job.first(on.state().backend, on.state().motor, job.function, data, {});
  });
  on.finish();
}

void transform_sum(context& ctx, const user_job& job, std::span<const any_view> in,
                   const destination& to) {
  call on{ctx, "transform_sum"};
  context_state& state = on.state();
  bind_inputs(on, in, {});
  const auto first = [&](const operands& data, const delivery& result) {
    job.first(state.backend, state.motor, job.function, data, result);
  };
  const auto second = [&](const operands& data, const delivery& result, int) {
    job.second(state.backend, state.motor, job.function, data, result);
  };
  reduction both = plan(on, formula::sum, to);
  with_type<float_or_double>(to.view.type, [&]<class R>() {
    both.kind = accumulator_kind::of<sums<first_pass_for<R>, 1>>();
  });
  both.first = first;
  both.second = second;
  both.second_passes = 1;
  run(on, both);
}

}  // namespace twinvec::detail
