#pragma once
// The trials of the groups that need no GPU, a file for each function.

#include "../rig.hpp"
#include "openblas.hpp"

namespace benchmark::cpu {

class case_rig;

void time_bandwidth(host_rig& host, const openblas& blas);

void time_vectors(case_rig& bench);
void time_matrices(case_rig& bench);
void time_scans(case_rig& bench);
void time_indexed(case_rig& bench);
void time_short_floats(case_rig& bench);

}  // namespace benchmark::cpu
