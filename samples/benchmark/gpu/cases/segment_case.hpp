#pragma once

#include "../../spread.hpp"
#include "case_rig.hpp"

namespace benchmark {

/// As `time_case`, for the sums of segments with 64-bit offsets on the device.
void time_segment_case(case_rig& bench, const element_type& type, spread lengths, content data);

}  // namespace benchmark
