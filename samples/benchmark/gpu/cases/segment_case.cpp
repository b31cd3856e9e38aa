#include "segment_case.hpp"

#include <cstdint>

#include "reduction_trial.hpp"

namespace benchmark {

void time_segment_case(case_rig& bench, const element_type& type, spread lengths, content data) {
  const bool wide = data == content::wide;
  const std::string name =
      std::string{wide ? "sum of wide " : "sum of "} + name_of(lengths) + " segments";
  bench.runner().attempt_case(name, type.name, [&] {
    const std::size_t n = bench.length(type);
    const std::vector<std::int64_t> offsets = offsets_for(lengths, n);
    const std::size_t bytes = offsets.size() * sizeof(std::int64_t);
    const allocation on_device = allocate_on_device(bytes);
    bench.gpu().copy(on_device.get(), offsets.data(), bytes);
    const lines shape{.into = cut::segments,
                      .width = n,
                      .segment_count = offsets.size() - 1,
                      .offsets = reinterpret_cast<const std::int64_t*>(on_device.get()),
                      .host_offsets = offsets.data()};
    time_case(
        bench, type,
        {name, {wide ? family::wide_batches : family::segments}, statistic::sum, shape, data});
  });
}

}  // namespace benchmark
