#pragma once
// The kinds of work that the cpu back end's SIMD kernels take, which follow from the lists of jobs.

#include <twinvec/detail/cpu/folder.hpp>
#include <twinvec/detail/cpu/reduce.hpp>
#include <twinvec/detail/cpu/scatter.hpp>
#include <twinvec/detail/loop/entries.hpp>

#include "ops/map.hpp"
#include "ops/reductions.hpp"
#include "ops/scan.hpp"
#include "ops/scatter.hpp"

namespace twinvec::detail::cpu {

template <template <class, depth> class Work, class Fold>
using at_each_depth = types<Work<Fold, first_depth<Fold>>,
                            Work<Fold, can_deepen<Fold> ? depth::deep : first_depth<Fold>>>;

template <class Job>
types<> work_of(const Job&);

template <class Op>
types<map_range<Op>> work_of(const map_job<Op>&);

template <has_lanes Fold>
at_each_depth<along_work, Fold> work_of(const reduce_job<Fold>&);

template <class Fold>
types<exact_range<plain_terms<Fold>>> work_of(const exact_job<Fold>&);

template <class Fold>
chained<at_each_depth<along_work, Fold>,
        std::conditional_t<gathers<Fold>, types<>, at_each_depth<down_work, Fold>>>
work_of(const rows_job<Fold>&);

template <class Terms>
types<exact_range<Terms>> work_of(const exact_rows_job<Terms>&);

template <std::floating_point R>
types<scan_block<R>, scan_lanes<R>> work_of(const scan_job<scan_op<R>>&);

template <class Source>
types<cut_work<Source>> work_of(const scatter::add_job<Source>&);

template <sums_groups Step>
at_each_depth<down_work, typename Step::fold> work_of(const scatter::step_job<Step>&);

template <class... Jobs>
chained<decltype(work_of(std::declval<Jobs>()))...> work_of_all(types<Jobs...>);

template <class T>
using short_sum = short_reduction<sum_terms<T>, formula::sum>;
template <class T>
using short_dot = short_reduction<dot_terms<T>, formula::sum>;
template <class T>
using short_asum = short_reduction<magnitude_terms<T>, formula::sum>;
template <class T>
using short_nrm2 = short_reduction<square_terms<T>, formula::root>;
using short_work =
    chained<each<short_sum, elements<f32 | f64>>, each<short_dot, elements<blas_types>>,
            each<short_asum, elements<blas_types>>, each<short_nrm2, elements<blas_types>>>;

// A kind may come more than once in these. They are two, as the build has other flags for each.

using map_work = decltype(work_of_all(map_jobs{}));

using sum_work =
    chained<types<round_tile, bounds_check>, short_work,
            decltype(work_of_all(chained<reduce_jobs, exact_jobs, rows_jobs, exact_rows_jobs,
                                         scan_jobs, scatter_jobs>{}))>;

}  // namespace twinvec::detail::cpu
