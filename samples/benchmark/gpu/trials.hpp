#pragma once
// The groups that need a GPU, one file each.

#include "gpu_rig.hpp"

namespace benchmark {

void time_bandwidth(gpu_rig& gpu);
void time_sweep(gpu_rig& gpu);
void time_latency(gpu_rig& gpu);
void time_hard_data(gpu_rig& gpu);
void time_rows(gpu_rig& gpu);
void time_fused(gpu_rig& gpu);
void time_conjugate_gradient(gpu_rig& gpu);
void time_host_data(gpu_rig& gpu);
void measure_accuracy(gpu_rig& gpu);

}  // namespace benchmark
