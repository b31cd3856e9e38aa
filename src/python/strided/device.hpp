#pragma once
// What the binding asks of CUDA beyond runtime/gpu.hpp. Only a build with CUDA defines it.

#include <atomic>
#include <cstdint>

#include <twinvec/options.hpp>

#include "convert.hpp"

namespace twinvec::python::device {

inline constexpr bool is_built = TWINVEC_PYTHON_CUDA;

/// The axes are those that `merge_together` leaves.
void queue_conversion(const conversion& job, const axes& from, const axes& to,
                      stream_handle stream);

/// For those of last_steps.hpp.
template <class Step>
void queue_step(const Step& step, stream_handle stream);

/// The number of the capture that the stream is in, or 0.
std::uint64_t capture_of(stream_handle stream);

/// Sets `flag` once the graph that is being captured, and all that are made from it, are gone.
void set_when_graph_ends(std::atomic<bool>& flag, stream_handle stream);

/// Waits for all streams of the current device.
void wait();

}  // namespace twinvec::python::device
