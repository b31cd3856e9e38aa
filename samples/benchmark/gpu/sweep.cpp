// The basic operations at every size. Short vectors measure how fast calls can be queued, and those
// that fit in the GPU's cache run faster than its memory could feed them.

#include "basics.hpp"
#include "trials.hpp"

namespace benchmark {

void time_sweep(gpu_rig& gpu) {
  gpu.runner().for_types<float, double>([&]<class T>() {
    const std::size_t longest = gpu.runner().chosen().length<T>();
    std::vector<std::size_t> lengths;
    for (std::size_t n = shortest_length; n < longest; n *= 4) lengths.push_back(n);
    lengths.push_back(longest);

    gpu.fill_inputs<T>(longest);
    for (const std::size_t n : lengths) basics<T>::time_reductions(gpu, n);
    for (const std::size_t n : lengths) basics<T>::time_maps(gpu, n);
  });
}

}  // namespace benchmark
