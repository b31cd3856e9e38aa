#pragma once

#include <array>
#include <functional>
#include <string>

#include "report/report.hpp"
#include "rig.hpp"

namespace benchmark {

/// Trials that --only selects together and that share a table.
struct group {
  const char* name;
  unit shown;
  const char* summary;
};

/// Those whose names start with "cpu" need no GPU.
inline constexpr std::array groups{
    group{"bandwidth", unit::gigabytes_a_second, "every operation and type, 1 GiB a vector"},
    group{"sweep", unit::gigabytes_a_second, "the basic operations, from 2^8 elements to 1 GiB"},
    group{"latency", unit::microseconds, "sum and dot of 2^8 to 2^20, result on the host"},
    group{"sizes", unit::ratios, "queued calls on 2^12 to 2^24 elements; one off; stride 2"},
    group{"ordinary", unit::ratios, "long vectors with a NaN, centred, constant or orthogonal"},
    group{"hard", unit::ratios,
          "wide and cancelling data in every shape; accumulate; slow doubles"},
    group{"rows", unit::ratios, "sum, gemv and variance of rows and columns of several widths"},
    group{"segments", unit::ratios, "sums of segments whose lengths are even, or far from it"},
    group{"scan", unit::ratios, "prefix sums of 1 GiB: a vector, rows, columns, and hard data"},
    group{"scatter", unit::ratios, "scatter_add of 2^26 elements: few bins, many bins, and rows"},
    group{"sparse", unit::ratios, "CSR products: stencils, power-law and scattered rows"},
    group{"dense", unit::ratios, "matvec of 1 GiB, either way round: square, tall and wide"},
    group{"gmres", unit::ratios, "a cycle of GMRES(30) on a Poisson problem of 160^3 unknowns"},
    group{"joined", unit::ratios, "nrm2 of 300 tensors, beside the same 1 GiB as one vector"},
    group{"skip_nan", unit::ratios, "reductions of 1 GiB with 1% NaN, beside the same with none"},
    group{"staged", unit::ratios, "the columns of a matrix in host memory, beside its rows"},
    group{"cliffs", unit::worst_ratios, "widths and sizes in steps of a fifth, in six types"},
    group{"fused", unit::gigabytes_a_second, "eight dots of 256 MiB a vector, and axpy_dot"},
    group{"cg", unit::microseconds, "an iteration of conjugate gradients on a Poisson problem"},
    group{"host", unit::gigabytes_a_second, "a dot product of 8 GiB in pinned and ordinary memory"},
    group{"accuracy", unit::ulps, "error against condition number"},
    group{"cpu", unit::gigabytes_a_second, "the cpu back end, 512 MiB a vector"},
    group{"cpu_one", unit::ranged_ratios, "the cpu back end in every shape, on one thread"},
    group{"cpu_all", unit::ranged_ratios, "the same on all cores, without targets"},
};

/// Runs a group that needs no GPU, given its name.
using cpu_groups = std::function<void(const std::string& name)>;

/// Loads OpenBLAS for the groups.
cpu_groups open_cpu(host_rig& host);

/// Runs a GPU group, given its name.
using gpu_groups = std::function<void(const std::string& name)>;

/// Sets up the GPU for the groups. Only in builds with CUDA.
gpu_groups open_gpu(host_rig& host);

}  // namespace benchmark
