#include <array>

#include <twinvec/detail/user_job.hpp>

#include "core/reduction.hpp"

namespace twinvec::detail {

namespace {

void bind_inputs(call& request, std::span<const any_view> in, std::span<const argument> outputs) {
  if (!request.state().on_gpu()) {
    request.refuse("ctx is cpu, which cannot run a device function; use raw or thrust");
  }
  std::array<argument, operands::most> inputs;
  for (std::size_t k = 0; k < in.size(); ++k) inputs[k] = {"in", in[k], static_cast<int>(k)};
  request.bind(std::span{inputs}.first(in.size()), outputs);
}

}  // namespace

void transform(context& ctx, const user_job& job, const any_view& out,
               std::span<const any_view> in) {
  call request{ctx, "transform"};
  const argument output{"out", out};
  bind_inputs(request, in, {&output, 1});
  if (request.size() == 0) return;
  request.for_each_chunk([&](const operands& data, std::int64_t) {
    job.first(request.state().backend, request.state().machine, job.function, data, {});
  });
  request.finish();
}

void transform_sum(context& ctx, const user_job& job, std::span<const any_view> in,
                   const destination& to) {
  call request{ctx, "transform_sum"};
  context_state& state = request.state();
  bind_inputs(request, in, {});
  const auto first = [&](const operands& data, const delivery& result) {
    job.first(state.backend, state.machine, job.function, data, result);
  };
  const auto second = [&](const operands& data, const delivery& result, int) {
    job.second(state.backend, state.machine, job.function, data, result);
  };
  reduction both = plan(request, formula::sum, to);
  with_type<float_or_double>(to.view.type, [&]<class R>() {
    both.kind = accumulator_kind::of<sums<first_pass_for<R>, 1>>();
  });
  both.first = first;
  both.second = second;
  run(request, both);
}

}  // namespace twinvec::detail
