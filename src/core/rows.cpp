#include <twinvec/rows.hpp>

#include "core/batch_call.hpp"

namespace twinvec::detail {

namespace {

/// A row this long fills the GPU alone, and then its second pass can too.
constexpr std::int64_t least_solitary_row = std::int64_t{1} << 25;

void run_batch(const batch_call& batch, const row_reducers& reduce) {
  if (batch.count == 0) return;
  const row_set rows = batch.rows();
  if (batch.is_staged()) {
    stage_rows(batch, reduce);
  } else if (!batch.segments && !rows.are_columns() && rows.first.size >= least_solitary_row) {
    for (std::int64_t row = 0; row < batch.count; ++row) {
      reduce_alone(batch, reduce, row, 0, rows.first.size);
    }
  } else {
    reduce.together(rows, batch.delivery_to(batch.result.for_kernels, batch.result.view.stride));
  }
  if (batch.is_staged() || batch.result.where == place::host) batch.request.state().synchronize();
  batch.request.finish();
}

void clear_undecided(context_state& state) {
  if (state.on_gpu()) {
    gpu::queue_zero(&state.status->undecided, sizeof state.status->undecided, state.machine.stream);
  } else {
    state.status->undecided = 0;
  }
}

template <class Fold>
void reduce_rows(const batch_call& batch, const Fold& fold) {
  call& request = batch.request;
  constexpr bool two_passes = Fold::accumulator::has_second_pass;
  const auto together = [&](const row_set& rows, const row_delivery& to) {
    if constexpr (two_passes) clear_undecided(request.state());
    dispatch(request.state(), rows_job<Fold>{fold, rows, to});
    if constexpr (two_passes) {
      dispatch(request.state(), exact_rows_job<decltype(fold.terms)>{fold.terms, rows, to});
    }
  };
  const auto alone = [&](std::span<const argument> row, const any_view& result) {
    request.bind(row);
    reduction job = plan(request, batch.aim.what, {result}, batch.aim.ddof);
    if constexpr (two_passes) {
      const auto second = second_pass_of(request, fold.terms);
      job.second = second;
      job.totals = decltype(fold.terms)::count;
      run_fold(request, job, fold);
    } else {
      run_fold(request, job, fold);
    }
  };
  run_batch(batch, {together, alone});
}

}  // namespace

void sum(context& ctx, const any_batch& x, const any_view& result) {
  call request{ctx, "sum"};
  const batch_call batch{request, formula::sum, 0, x, nullptr, result};
  with_type<numbers>(x.first.type,
                     [&]<class T>() { reduce_rows(batch, exact_fold<sum_terms<T>>{}); });
}

void dot(context& ctx, const any_batch& x, const any_batch& y, const any_view& result) {
  call request{ctx, "dot"};
  const batch_call batch{request, formula::sum, 0, x, &y, result};
  with_type<numbers>(x.first.type,
                     [&]<class T>() { reduce_rows(batch, exact_fold<dot_terms<T>>{}); });
}

void nrm2(context& ctx, const any_batch& x, const any_view& result) {
  call request{ctx, "nrm2"};
  const batch_call batch{request, formula::root, 0, x, nullptr, result};
  with_type<floating>(x.first.type,
                      [&]<class T>() { reduce_rows(batch, exact_fold<square_terms<T>>{}); });
}

void mean(context& ctx, const any_batch& x, const any_view& result) {
  call request{ctx, "mean"};
  const batch_call batch{request, formula::mean, 0, x, nullptr, result};
  with_type<reals>(x.first.type,
                   [&]<class T>() { reduce_rows(batch, exact_fold<sum_terms<T>>{}); });
}

void variance(context& ctx, const any_batch& x, std::int64_t ddof, const any_view& result) {
  call request{ctx, "variance"};
  const batch_call batch{request, formula::variance, ddof, x, nullptr, result};
  with_type<reals>(x.first.type,
                   [&]<class T>() { reduce_rows(batch, wide_fold<moment_terms<T>>{}); });
}

void argmax(context& ctx, const any_batch& x, const any_view& result) {
  call request{ctx, "argmax"};
  const batch_call batch{request, formula::index, 0, x, nullptr, result};
  with_type<ordered>(x.first.type,
                     [&]<class T>() { reduce_rows(batch, extremum_fold<T>{ranking::greatest}); });
}

}  // namespace twinvec::detail
