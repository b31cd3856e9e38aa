#pragma once
// The first pass's kernels for one fold, without its type, so that all folds with the same
// accumulator share the code around them.

#include "launch.hpp"
#include "merge.hpp"

namespace twinvec::detail::cpu {

/// The part of a fold that kernels are compiled for: its terms, or all of it.
template <class Fold>
const auto& op_of(const Fold& fold) {
  if constexpr (requires { fold.terms; }) {
    return fold.terms;
  } else {
    return fold;
  }
}

template <class Fold>
using op_type = std::remove_cvref_t<decltype(op_of(std::declval<Fold>()))>;

/// Terms that write cannot be folded twice.
template <class Fold>
inline constexpr bool can_deepen = Fold::accumulator::has_second_pass && access<Fold>::outputs == 0;

template <class Fold>
inline constexpr depth first_depth = depth::quick;
template <class Terms, class R>
inline constexpr depth first_depth<summing<Terms, plain_sum<R>>> = depth::plain;

template <class Fold, depth Depth = first_depth<Fold>>
using along_work = along_rows<op_type<Fold>, Depth, tile_for<typename Fold::accumulator>>;
template <class Fold, depth Depth = first_depth<Fold>>
using down_work = down_columns<op_type<Fold>, Depth, tile_for<typename Fold::accumulator>>;

template <class Total>
struct folder {
  using tile = tile_for<Total>;

  const void* op;
  const void* data;
  std::int64_t steps[2];
  bool can_deepen;
  bool writes;
  bool starts_deep;  ///< Floats need that to be rounded to a double.
  void (*along)(const folder&, const row_list&, bool deep, tile&);
  void (*down)(const folder&, const panel&, bool deep, tile*) = nullptr;
};

template <template <class, depth> class Work, class Fold, class Total, class Part, class Tiles>
void run_fold_kernel(const folder<Total>& from, const Part& part, bool deep, Tiles tiles) {
  const fold_input<op_type<Fold>> input{*static_cast<const op_type<Fold>*>(from.op),
                                        *static_cast<const operands_of<Fold>*>(from.data),
                                        from.steps};
  if constexpr (can_deepen<Fold>) {
    if (deep) return run_kernel(Work<Fold, depth::deep>{input, part, tiles});
  }
  run_kernel(Work<Fold, first_depth<Fold>>{input, part, tiles});
}

/// For results of type `result`. Refers to its arguments.
template <class Fold, class Total = typename Fold::accumulator>
folder<Total> folder_of(const Fold& fold, const operands_of<Fold>& data, element result) {
  bool starts_deep = false;
  if constexpr (can_deepen<Fold>) {
    starts_deep = result == f64 && std::is_same_v<typename op_type<Fold>::real, float>;
  }
  return {&op_of(fold),
          &data,
          {},
          can_deepen<Fold>,
          access<Fold>::outputs > 0,
          starts_deep,
          run_fold_kernel<along_work, Fold, Total, row_list, tile_for<Total>&>};
}

template <class Fold>
double origin_of([[maybe_unused]] const Fold& fold) {
  if constexpr (requires { fold.terms.origin; }) return fold.terms.origin;
  return 0;
}

}  // namespace twinvec::detail::cpu
