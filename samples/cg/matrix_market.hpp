#pragma once

#include "../support/input_file.hpp"
#include "sparse_matrix.hpp"

namespace sample::cg {

/// Reads a real symmetric matrix from a Matrix Market file: `coordinate` or `array`, `real` or
/// `integer`, `symmetric` or `general`. Refuses anything else with the file, the line and the
/// cause.
template <class T>
sparse_matrix<T> read_matrix_market(const input_file& file);

}  // namespace sample::cg
