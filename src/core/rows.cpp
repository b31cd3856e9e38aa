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
    for (std::int64_t row = 0; row < batch.count; ++row)
      reduce_alone(batch, reduce, row, 0, rows.first.size);
  } else {
    reduce.together(rows, batch.delivery_to(batch.result.for_kernels, batch.result.view.stride));
  }
  if (batch.is_staged() || batch.result.where == place::host) batch.on.state().synchronize();
  batch.on.finish();
}

void clear_undecided(context_state& state) {
  if (state.on_gpu()) {
    gpu::queue_zero(&state.status->undecided, sizeof state.status->undecided, state.motor.stream);
  } else {
    state.status->undecided = 0;
  }
}

template <class Fold>
void reduce_rows(const batch_call& batch, const Fold& fold) {
  call& on = batch.on;
  constexpr bool two_passes = Fold::accumulator::has_second_pass;
  const auto together = [&](const row_set& rows, const row_delivery& to) {
    if constexpr (two_passes) clear_undecided(on.state());
    dispatch(on.state(), rows_job<Fold>{fold, rows, to});
    if constexpr (two_passes)
      dispatch(on.state(), exact_rows_job<decltype(fold.terms)>{fold.terms, rows, to});
  };
  const auto alone = [&](std::span<const argument> row, const any_view& result) {
    on.bind(row);
    const reduction job = plan(on, batch.aim.what, {result}, batch.aim.ddof);
    if constexpr (two_passes) {
      with_second_pass(on, job, fold.terms,
                       [&](const reduction& both) { run_fold(on, both, fold); });
    } else {
      run_fold(on, job, fold);
    }
  };
  run_batch(batch, {together, alone});
}

}  // namespace

void sum(context& ctx, const any_batch& x, const any_view& result) {
  call on{ctx, "sum"};
  const batch_call batch{on, formula::sum, 0, x, nullptr, result};
  with_type<numbers>(x.first.type,
                     [&]<class T>() { reduce_rows(batch, exact_fold<sum_terms<T>>{}); });
}

void dot(context& ctx, const any_batch& x, const any_batch& y, const any_view& result) {
  call on{ctx, "dot"};
  const batch_call batch{on, formula::sum, 0, x, &y, result};
  with_type<numbers>(x.first.type,
                     [&]<class T>() { reduce_rows(batch, exact_fold<dot_terms<T>>{}); });
}

void nrm2(context& ctx, const any_batch& x, const any_view& result) {
  call on{ctx, "nrm2"};
  const batch_call batch{on, formula::root, 0, x, nullptr, result};
  with_type<floating>(x.first.type,
                      [&]<class T>() { reduce_rows(batch, exact_fold<square_terms<T>>{}); });
}

void mean(context& ctx, const any_batch& x, const any_view& result) {
  call on{ctx, "mean"};
  const batch_call batch{on, formula::mean, 0, x, nullptr, result};
  with_type<reals>(x.first.type,
                   [&]<class T>() { reduce_rows(batch, exact_fold<sum_terms<T>>{}); });
}

void variance(context& ctx, const any_batch& x, std::int64_t ddof, const any_view& result) {
  call on{ctx, "variance"};
  const batch_call batch{on, formula::variance, ddof, x, nullptr, result};
  with_type<reals>(x.first.type,
                   [&]<class T>() { reduce_rows(batch, wide_fold<moment_terms<T>>{}); });
}

void argmax(context& ctx, const any_batch& x, const any_view& result) {
  call on{ctx, "argmax"};
  const batch_call batch{on, formula::index, 0, x, nullptr, result};
  with_type<ordered>(x.first.type,
                     [&]<class T>() { reduce_rows(batch, extremum_fold<T>{ranking::greatest}); });
}

}  // namespace twinvec::detail
