#pragma once
// Reductions of rows, columns and segments.

#include <array>
#include <vector>

#include "reductions.hpp"

namespace tests {

inline constexpr std::array row_reductions{reduction::sum,  reduction::dot,      reduction::nrm2,
                                           reduction::mean, reduction::variance, reduction::argmax};

/// How a batch lies in memory.
enum class packing {
  rows,         ///< One after another.
  padded_rows,  ///< With a gap, so that their alignment varies.
  columns,      ///< Interleaved: the columns of a row-major matrix.
  backwards,    ///< Both strides negative, and neither is -1.
  segments32,   ///< Of any lengths, with 32-bit offsets that start above 0.
  segments64,
};

inline constexpr std::array matrix_packings{packing::rows, packing::padded_rows, packing::columns,
                                            packing::backwards};

/// Reduces all of `rows`, which share an operation, a type and a ddof, in one call, and checks each
/// result against the oracle. Offsets lie where `where.scalars` says, or in device memory. The
/// strides of `where.x` and `where.y` apply to segments alone, and may not be 0.
void check_batch(twinvec::context& ctx, const std::vector<problem>& rows, packing how,
                 placement where = {});

}  // namespace tests
