// Times twinvec beside its peers, checks every result, and scores the speed targets.
//
// A group (groups.hpp) is a series of trials. In a trial, several contenders do the same work:
// twinvec's back ends, and its peers such as cuBLAS. A rig (rig.hpp) holds their vectors, on the
// GPU or the host; the host's rig mirrors the GPU's inputs and gives the answers. The harness
// (harness.hpp) times and checks each contender and keeps a record, and report/ prints the records.
// Some groups are made of cases (case_label.hpp), for which gpu/cases/ and cpu/ have their own data
// and checks.

#include <algorithm>
#include <cstdio>
#include <exception>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include <twinvec/version.hpp>

#include "flags.hpp"
#include "groups.hpp"

namespace benchmark {
namespace {

constexpr const char* method = R"(Method:
  Data is uniform in [-1, 1] unless the group is about other data. After a warm-up the contenders
  take turns for several rounds, and the median counts. GB/s is the least that a call must read
  and write, over its time; for fused calls the peer is credited with the same bytes.

  On the GPU all share one stream. CUDA events enclose a few calls in a row, queued behind an
  untimed one, which hides the launch for all alike. Results stay on the device: cuBLAS is in device
  pointer mode and CUB has its scratch memory. thrust::reduce and inner_product always wait; their
  allocator costs nothing. The latency, cg, host and cpu groups use the host's clock around calls
  that wait. cuBLAS has no sum, so asum stands in for latency; OpenBLAS has no add, so copy and axpy
  do. OpenBLAS gets as many threads as twinvec, though not all its routines use them; each turn
  starts when the last contender's threads have gone to sleep.

  twinvec's exact results must have the bits that the cpu back end gives for the same data. Others
  must lie within a bound on rounding errors, and their distance from the correctly rounded result
  is shown in ulps. Element-wise results are checked in 16 windows, with guard values at both ends.
  A failed check makes the exit status 1. A missed target does not, nor does a peer's wrong result,
  which is reported and not scored against.

Cases:
  The groups from sizes to staged are made of cases; --case without --only picks from these. Data
  is normal unless the name says otherwise, 512 MiB an operand, and matrices are row-major. "Wide"
  is x and -x shuffled within each row, column or segment, over nearly all exponents. "With NaN" is
  one a row on average, or one in each column. "Orthogonal" is after two rounds of Gram-Schmidt.

  A figure is the yardstick's time over twinvec's. The yardstick is CUB's flat sum for whole sums,
  variances and segments; cuBLAS for dot, axpy and gemv; and for other rows and columns the faster
  of gemv with ones and, from 1 KiB a row, DeviceSegmentedReduce. For orthogonal dots, host columns
  and a short accumulate it is the same back end in the line above.

  A turn is up to 200 calls in a row, as many as fit in 2 ms, between CUDA events. A call of over
  30 ms is timed once. Every result of a reduction must be written, raw and thrust must agree on
  all, and up to 16 must have the bits of the cpu back end. A peer's values are checked only where
  it computes the same thing from normal data.

  In scan the yardstick is cub::DeviceScan::InclusiveSum of the same bytes as one vector; in a build
  with TWINVEC_BENCHMARK_OTHER_CCCL, the faster of two versions. The sampled outputs must have the
  bits of a sum on the cpu back end.

  In scatter the yardstick is one atomicAdd an element or, for numbers, CUB's radix sort of the
  indices and values if that is faster, although it sums nothing. Indices have 32 bits, and are
  uniform unless the name says otherwise; with Zipf's, the k-th most used has a share near 1 / k.

  In sparse the yardstick is cusparseSpMV's default algorithm, with its buffer allocated beforehand
  and no preprocessing; in dense it is gemv. Sparse matrices have 32-bit indices and about 10^8
  entries, which are normal unless the name says Laplacian. A power-law row has 2 / u entries for
  uniform u, up to 2^17. The sampled results must have the bits of a dot product on the cpu back
  end. In joined and skip_nan the yardstick is the same back end in the line above.

  gmres times one loop on twinvec's calls and on those of cuBLAS and cuSPARSE, by the host's clock.
  It runs Gram-Schmidt twice and waits once a step. The residual of its x, worked out on the host,
  must be the one that its rotations give, and raw and thrust must agree on all of x.

  The cliffs group sweeps such cases: matrices of 256 MiB, 1 to 2^22 wide, and vectors of 2^12 to
  2^24 elements, in shorter turns and with half the targets. A peer that lacks a type reads the same
  bytes as floats or doubles. It prints the worst steps; with --case, also each one that matches.

Cases on the CPU:
  cpu_one gives twinvec and OpenBLAS one thread each, and has the targets. cpu_all gives both all
  cores, but plain loops and std::inclusive_scan stay serial. Name the group with --only to use
  --case. An operand has 128 MiB, and the data is as above; "a NaN" is in the middle of x. Every
  contender runs in all 9 rounds. A ratio is that of the medians, and its range is the least and
  the greatest ratio within one round.

  The yardstick is OpenBLAS for dot and matvec, its iamax for all extrema, and its gemv with ones
  for sums of rows and columns. It is a plain loop, compiled with -O3, for scatter_add, CSR and a
  scan of columns. For wide data, variances, segments and 16-bit types it is twinvec on a vector of
  as many bytes of normal data. Indices have 32 bits.

  Up to 64 results of a call must have the bits that an exact_sum or a serial loop gives. Peers are
  checked at the same places, within a bound.

  TWINVEC_SIMD (avx512, avx2, sse2 or neon) chooses twinvec's instruction set, and
  OPENBLAS_CORETYPE that of OpenBLAS. The lines cpu_back_end and openblas_core show what ran. For
  AVX2 alone:
    TWINVEC_SIMD=avx2 OPENBLAS_CORETYPE=Haswell benchmark --only=cpu_one)";

std::string help_footer() {
  constexpr std::size_t name_width = 11;
  std::string text = "Groups:\n";
  for (const group& entry : groups) {
    std::string name = entry.name;
    name.resize(name_width, ' ');
    text += "  " + name + entry.summary + "\n";
  }
  return text + "\n" + method;
}

std::string cpu_model() {
  std::ifstream info{"/proc/cpuinfo"};
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown";
}

bool needs_gpu(const group& entry) { return !std::string_view{entry.name}.starts_with("cpu"); }

/// The groups to run. Throws if the flags ask for a GPU and there is none.
std::vector<group> choose_groups(harness& runner) {
  const settings& chosen = runner.chosen();
  const bool gpu_backend = chosen.backends.admits("raw") || chosen.backends.admits("thrust");
  // The other groups would make their data for nothing.
  const bool only_cases = chosen.cases && chosen.groups.names.empty();
  std::vector<group> selected;
  std::ranges::copy_if(groups, std::back_inserter(selected), [&](const group& entry) {
    if (only_cases && entry.shown != unit::ratios) return false;
    return chosen.groups.admits(entry.name) &&
           (needs_gpu(entry) ? gpu_backend : chosen.backends.admits("cpu"));
  });
  if (std::ranges::any_of(selected, needs_gpu) && !tv::available(tv::impl::raw)) {
    if (only_cases || !chosen.groups.names.empty() || !chosen.backends.names.empty()) {
      throw std::runtime_error{"these flags need a CUDA GPU, and none works here; try --only=cpu"};
    }
    std::erase_if(selected, needs_gpu);
    runner.found().notes.emplace_back("no CUDA GPU can be used here, so only the cpu groups ran");
  }
  return selected;
}

void print_group(harness& runner, const group& entry) {
  const std::vector<record>& records = runner.found().records;
  if (entry.shown == unit::ratios) {
    print_cases(records, entry.name);
  } else if (entry.shown == unit::ranged_ratios) {
    print_ranged_cases(records, entry.name);
  } else if (entry.shown == unit::worst_ratios) {
    if (runner.chosen().cases) print_cases(records, entry.name);
    print_worst_steps(records, entry.name);
  } else {
    print_trials(records, entry.name, entry.shown);
  }
  std::fflush(stdout);
}

void run_groups(harness& runner) {
  const std::vector<group> selected = choose_groups(runner);
  host_rig host{runner};
  runner.found().platform = {{"twinvec", tv::version},
                             {"compiler", __VERSION__},
                             {"cpu", cpu_model()},
                             {"cpu_back_end", host.reference().device_name()}};
  gpu_groups on_gpu;
#ifdef TWINVEC_BENCHMARK_CUDA
  if (std::ranges::any_of(selected, needs_gpu)) on_gpu = open_gpu(host);
#endif
  cpu_groups on_cpu;
  for (const group& entry : selected) {
    runner.run_group(entry.name, [&] {
      if (needs_gpu(entry)) return on_gpu(entry.name);
      if (!on_cpu) on_cpu = open_cpu(host);
      on_cpu(entry.name);
    });
    print_group(runner, entry);
  }
}

int run(const settings& chosen) {
  // Opened now, so that a bad path does not cost a whole run.
  if (!chosen.json_path.empty() && !std::ofstream{chosen.json_path, std::ios::app}) {
    throw std::runtime_error{"cannot write " + chosen.json_path};
  }
  harness runner{chosen};
  findings& found = runner.found();
  if (chosen.longest) {
    found.notes.push_back("--n cut vectors to " + length_text(*chosen.longest) +
                          " elements; the targets are set for their full length");
  }
  run_groups(runner);
  if (found.records.empty()) throw std::runtime_error{"no trial matches all of these flags"};

  const std::vector<score> scores = score_targets(found.records);
  print_summary(found, scores);
  if (!chosen.json_path.empty()) write_json(chosen.json_path, found, scores, method);
  return std::ranges::any_of(found.records, &record::is_our_failure) ? 1 : 0;
}

}  // namespace
}  // namespace benchmark

int main(int argc, char** argv) {
  using namespace benchmark;
  try {
    std::vector<std::string> names(groups.size());
    std::ranges::transform(groups, names.begin(), &group::name);
    const std::optional<settings> chosen = parse_flags(argc, argv, names, help_footer());
    return chosen ? run(*chosen) : 0;
  } catch (const std::invalid_argument& error) {
    std::cerr << "benchmark: " << error.what() << "; see --help\n";
    return 2;
  } catch (const std::bad_alloc&) {
    std::cerr << "benchmark: the vectors do not fit in memory; try a smaller --n\n";
    return 1;
  } catch (const std::exception& error) {
    std::cerr << "benchmark: " << error.what() << '\n';
    return 1;
  }
}
