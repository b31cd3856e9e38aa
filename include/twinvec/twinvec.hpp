#pragma once
/// \file
/// All of twinvec that plain C++ can call. It needs no nvcc and no CUDA header.

#include "batch.hpp"
#include "context.hpp"
#include "elementwise.hpp"
#include "error.hpp"
#include "exact_sum.hpp"
#include "extrema.hpp"
#include "fused.hpp"
#include "half.hpp"
#include "norms.hpp"
#include "options.hpp"
#include "rotations.hpp"
#include "rows.hpp"
#include "statistics.hpp"
#include "sums.hpp"
#include "vector.hpp"
#include "version.hpp"
#include "view.hpp"
