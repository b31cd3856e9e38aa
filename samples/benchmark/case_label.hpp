#pragma once
// A case is a trial of one operation on one shape and one kind of data, scored as a ratio of times.

#include <cstddef>
#include <string>

namespace benchmark {

/// Cases that share their targets, which report/targets.cpp lists.
enum class family {
  unscored,
  long_vectors,
  queued_vectors,
  strided_vectors,
  ordinary_data,
  wide_vectors,
  matrices,
  short_variances,
  segments,
  wide_batches,
  orthogonal_dots,
  host_columns,
  scans,
  scans_with_nan,
  wide_scans,
  batch_scans,
  scattered_floats,
  scattered_doubles,
  scattered_rows,
  stencils,
  power_law_rows,
  dense_products,
  gmres_cycles,
  joined_tensors,
  skipped_nans,
  long_accumulations,
  short_accumulations,
  slow_doubles,
  cpu_float_dots,
  cpu_double_dots,
  cpu_short_dots,
  cpu_dots_with_nan,
  cpu_orthogonal_dots,
  cpu_extrema,
  cpu_short_rows,
  cpu_long_rows,
  cpu_columns,
  cpu_wide_doubles,
  cpu_scans,
  cpu_scatters,
  cpu_stencils,
};

struct case_label {
  family kin = family::unscored;
  /// If set, the yardstick is the same back end in the case of this name, and not a peer.
  std::string beside = {};
  /// Set in a sweep: the name that its steps share, and this step's width or size.
  std::string series = {};
  std::size_t extent = 0;

  [[nodiscard]] bool is_swept() const { return !series.empty(); }
};

}  // namespace benchmark
