#include "trials.hpp"

#include <map>

#include "../groups.hpp"

namespace benchmark {

gpu_groups open_gpu(host_rig& host) {
  const std::map<std::string, void (*)(gpu_rig&)> by_name{
      {"bandwidth", time_bandwidth},   {"sweep", time_sweep},    {"latency", time_latency},
      {"hard", time_hard_data},        {"rows", time_rows},      {"fused", time_fused},
      {"cg", time_conjugate_gradient}, {"host", time_host_data}, {"accuracy", measure_accuracy},
  };
  return [by_name, gpu = std::make_shared<gpu_rig>(host)](const std::string& name) {
    by_name.at(name)(*gpu);
    gpu->record_workspace();
  };
}

}  // namespace benchmark
