#include "targets.hpp"

namespace benchmark {

std::vector<target> speed_targets() {
  const std::string raw = "tv::raw";
  const std::string thrust = "tv::thrust";
  const filter reals{{"f32", "f64"}};
  const filter f32{{"f32"}};
  const filter f64{{"f64"}};
  const filter maps{{"add", "scale", "axpy"}};
  const filter sums{{"sum", "dot"}};
  const filter level_1{{"scale", "real scale", "axpy", "copy", "swap", "rot", "rotm", "dot", "dotc",
                        "asum", "nrm2", "iamax"}};
  const filter any;
  const filter cublas{{"cuBLAS"}};
  const filter cub{{"CUB"}};
  const filter thrust_and_cub{{"Thrust", "CUB"}};

  const std::string fastest = "the fastest peer";
  const auto latency = [&](const std::string& contender) {
    return target{.group = "latency",
                  .contender = contender,
                  .least = 1.8,
                  .versus = "the faster of cuBLAS and Thrust, up to 2^16",
                  .longest = std::size_t{1} << 16};
  };
  const auto twins = [&](const char* group, const filter& operations = {}) {
    return target{.group = group,
                  .contender = thrust,
                  .least = 0.85,
                  .versus = raw,
                  .operations = operations,
                  .peers = {{raw}},
                  .pooled = true};
  };

  // Group, contender, least ratio, the peers in words; then operations, peers and types.
  return {
      {"bandwidth", raw, 0.98, fastest, maps, any, reals},
      {"bandwidth", raw + " fast", 0.98, fastest, sums, any, reals},
      {"bandwidth", raw, 0.98, fastest, sums, any, reals},
      {"bandwidth", thrust, 0.97, "the direct call", maps, {{"Thrust"}}, reals},
      {"bandwidth", thrust + " fast", 0.97, "the direct call", sums, thrust_and_cub, reals},
      {"bandwidth", thrust, 0.95, fastest, sums, any, reals},
      {"bandwidth", raw, 0.98, "cuBLAS", level_1, cublas},
      {"bandwidth", raw, 1.1, "cuBLAS", {{"scale", "axpy", "asum", "iamax"}}, cublas, f32},
      {"bandwidth", raw, 1.1, "cuBLAS", {{"nrm2"}}, cublas, f64},
      {"bandwidth", raw, 1.3, "cuBLAS", {{"nrm2"}}, cublas, f32},
      {"bandwidth", raw, 0.85, "a float sum of as many bytes", sums, cub, {{"f16", "bf16"}}},
      {.group = "bandwidth",
       .contender = raw,
       .least = 0.8,
       .versus = "its own sum",
       .operations = {{"variance"}},
       .peers = {{raw}},
       .peer_operation = "sum"},
      twins("bandwidth"),

      latency(raw + " fast"),
      latency(raw),

      {"fused", raw, 1.6, "eight cuBLAS dots", {{"8 dots"}}},
      twins("fused"),

      {"cg", raw, 2, "the loop on cuBLAS", {{"10^4 unknowns"}}},
      {"cg", raw, 1.1, "the loop on cuBLAS", {{"10^7 unknowns"}}},
      twins("cg"),

      {"host", raw, 0.9, "a plain copy", {{"pinned"}}},
      {"host", thrust, 0.9, "a plain copy", {{"pinned"}}},
      {"host", raw, 2, "a copy, then cuBLAS", {{"ordinary"}}},
      {"host", thrust, 2, "a copy, then cuBLAS", {{"ordinary"}}},

      {"cpu", "tv::cpu", 0.9, "OpenBLAS", maps},
      {"cpu", "tv::cpu fast", 0.9, "OpenBLAS", sums},
      {"cpu", "tv::cpu", 0.7, "OpenBLAS", {{"dot"}}},
  };
}

const std::vector<family_target>& family_targets() {
  static const std::vector<family_target> all{
      {family::long_vectors, "long vectors", 0.98, 0.95},
      {family::queued_vectors, "queued, or one off", 0.9, 0.5},
      {family::strided_vectors, "stride 2", 0.9, 0.8},
      {family::ordinary_data, "ordinary data", 0.9, 0.8},
      {family::wide_vectors, "wide vectors", 0.9, 0.04},
      {family::matrices, "rows and columns", 0.8, 0.3},
      {family::short_variances, "short variances", 0.5, 0.15},
      {family::segments, "segments", 0.5, 0.2},
      {family::wide_batches, "wide batches", 0.05, 0.01},
      {family::orthogonal_dots, "orthogonal dots", 0.9, 0.8},
      {family::host_columns, "host columns", 0.7, 0.7},
      {family::scans, "scan", 0.95, 0.3},
      {family::scans_with_nan, "scan with a NaN", 0.9, 0.3},
      {family::wide_scans, "wide scan", 0.05, 0.01},
      {family::batch_scans, "scans of a matrix", 0.7, 0.2},
      {family::scattered_floats, "scatter of floats", 0.6, 0.2},
      {family::scattered_doubles, "scatter of doubles", 0.4, 0.2},
      {family::scattered_rows, "scatter of rows", 0.7, 0.2},
      {family::stencils, "CSR stencils", 0.95, 0.3},
      {family::power_law_rows, "CSR power-law rows", 0.7, 0.2},
      {family::dense_products, "dense matvec", 0.8, 0.3},
      {family::gmres_cycles, "GMRES cycle", 0.9, 0.3},
      {family::joined_tensors, "joined tensors", 0.8, 0.3},
      {family::skipped_nans, "skip_nan", 0.9, 0.9},
      {family::long_accumulations, "long accumulate", 0.9, 0.2},
      {family::short_accumulations, "short accumulate", 1 / 1.5, 0},
      {family::slow_doubles, "slow doubles", 0.9, 0},
      {.kin = family::cpu_float_dots, .name = "dot of floats", .cpu = 0.75},
      {.kin = family::cpu_double_dots, .name = "dot of doubles", .cpu = 0.55},
      {.kin = family::cpu_short_dots, .name = "short dot", .cpu = 0.4},
      {.kin = family::cpu_dots_with_nan, .name = "dot with a NaN", .cpu = 0.5},
      {.kin = family::cpu_orthogonal_dots, .name = "orthogonal dot", .cpu = 0.2},
      {.kin = family::cpu_extrema, .name = "extrema", .cpu = 0.8},
      {.kin = family::cpu_short_rows, .name = "matvec of short rows", .cpu = 0.15},
      {.kin = family::cpu_long_rows, .name = "matvec of long rows", .cpu = 0.4},
      {.kin = family::cpu_columns, .name = "sums of columns", .cpu = 0.4},
      {.kin = family::cpu_wide_doubles, .name = "wide doubles", .cpu = 0.2},
      {.kin = family::cpu_scans, .name = "scan", .cpu = 0.6},
      {.kin = family::cpu_scatters, .name = "scatter", .cpu = 0.3},
      {.kin = family::cpu_stencils, .name = "CSR stencil", .cpu = 0.4},
  };
  return all;
}

double least_ratio(const case_label& label, const std::string& contender) {
  const double share = label.is_swept() ? 0.5 : 1;
  for (const family_target& goal : family_targets()) {
    if (goal.kin != label.kin) continue;
    if (contender == "tv::cpu") return share * goal.cpu;
    return share * (contender == "tv::raw" ? goal.raw : goal.thrust);
  }
  return 0;
}

}  // namespace benchmark
