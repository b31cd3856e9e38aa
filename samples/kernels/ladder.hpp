#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <twinvec/context.hpp>
#include <vector>

namespace sample::ladder {

struct step {
  std::string name;
  /// Queues the whole sum, with whatever it needs cleared first.
  std::function<void()> run;
};

/// The kernels of ladder.cuh in order, each set to write the sum of n > 0 elements to `total`.
/// Both pointers are device memory, and `x` is aligned to 16 bytes.
template <class T>
std::vector<step> steps(twinvec::context& ctx, const T* x, std::size_t n, T* total);

/// The median time that the GPU spends on what `work` queues on the stream.
double gpu_seconds(twinvec::stream_handle stream, const std::function<void()>& work);

}  // namespace sample::ladder
