#pragma once
// Every job that the library runs, in the four families that each back end compiles.

#include <twinvec/detail/engine.hpp>

#include "ops/elementwise.hpp"
#include "ops/extrema.hpp"
#include "ops/fused.hpp"
#include "ops/rotations.hpp"
#include "ops/rows.hpp"
#include "ops/terms.hpp"

namespace twinvec::detail {

template <class... A, class... B>
types<A..., B...> operator+(types<A...>, types<B...>);

template <class... Lists>
using joined = decltype((types<>{} + ... + Lists{}));

template <template <class> class F, class... T>
types<F<T>...> apply_to_each(types<T...>);

/// F<T> for each T in the lists.
template <template <class> class F, class... Lists>
using each = decltype(apply_to_each<F>(joined<Lists...>{}));

template <unsigned Set, element Code, class T>
using if_in = std::conditional_t<(Set & Code) != 0, types<T>, types<>>;

/// The types that a set of `element` codes stands for.
template <unsigned Set>
using elements =
    joined<if_in<Set, f32, float>, if_in<Set, f64, double>, if_in<Set, c32, complex<float>>,
           if_in<Set, c64, complex<double>>, if_in<Set, f16, half>, if_in<Set, bf16, bfloat16>,
           if_in<Set, i32, std::int32_t>, if_in<Set, i64, std::int64_t>>;

/// F<T> for each element type in `Set`.
template <template <class> class F, unsigned Set>
using over = each<F, elements<Set>>;

// The empty comments below keep clang-format to one entry a line.

using map_jobs = each<map_job, over<add_op, numbers>,   //
                      over<subtract_op, numbers>,       //
                      over<multiply_op, numbers>,       //
                      over<scale_op, numbers>,          //
                      over<scale_parts_op, complexes>,  //
                      over<axpy_op, numbers>,           //
                      over<axpby_op, numbers>,          //
                      over<fill_op, numbers>,           //
                      over<copy_op, numbers>,           //
                      over<swap_op, numbers>,           //
                      over<rot_op, floating>,           //
                      over<rotm_op, float_or_double>,   //
                      over<rotg_op, blas_types>,        //
                      over<rotmg_op, float_or_double>>;

template <unsigned Set>
using sum_and_dot_terms = joined<over<sum_terms, Set>, over<dot_terms, Set>>;

template <unsigned Set>
using norm_terms = joined<over<magnitude_terms, Set>, over<square_terms, Set & floating>,
                          over<distance_terms, Set & floating>>;

using fused_terms =
    joined<over<four_dots_terms, float_or_double>, over<eight_dots_terms, float_or_double>,
           over<axpy_dot_terms, float_or_double>, over<axpy_square_terms, float_or_double>>;

using reduce_jobs = each<
    reduce_job, each<exact_fold, sum_and_dot_terms<numbers>, norm_terms<numbers>, fused_terms>,
    each<fast_fold, sum_and_dot_terms<float_or_double>, norm_terms<float_or_double>, fused_terms>,
    each<wide_fold, sum_and_dot_terms<f32>, over<moment_terms, reals>>,
    over<extremum_fold, numbers>,  //
    over<bad_segment_fold, integers>>;

using exact_jobs =
    each<exact_job, sum_and_dot_terms<floating>, norm_terms<floating>, over<moment_terms, reals>>;

using rows_jobs = joined<
    each<rows_job, each<exact_fold, sum_and_dot_terms<numbers>, over<square_terms, floating>>,
         each<wide_fold, over<moment_terms, reals>>,  //
         over<extremum_fold, ordered>>,
    each<exact_rows_job, sum_and_dot_terms<floating>, over<square_terms, floating>,
         over<moment_terms, reals>>>;

}  // namespace twinvec::detail
