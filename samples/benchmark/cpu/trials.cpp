#include "trials.hpp"

#include <memory>

#include "../groups.hpp"
#include "case_rig.hpp"

namespace benchmark {

cpu_groups open_cpu(host_rig& host) {
  const cpu::openblas blas{host.runner().found()};
  const auto data = std::make_shared<cpu::inputs>(host);
  return [&host, blas, data](const std::string& name) {
    if (name == "cpu") return cpu::time_bandwidth(host, blas);
    cpu::case_rig bench{host, blas, *data, /*all_cores=*/name == "cpu_all"};
    cpu::time_vectors(bench);
    cpu::time_matrices(bench);
    cpu::time_scans(bench);
    cpu::time_indexed(bench);
    cpu::time_short_floats(bench);
  };
}

}  // namespace benchmark
