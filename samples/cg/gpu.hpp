#pragma once
// The solver's own GPU work. Each function queues it on the stream and returns.

#include <functional>
#include <twinvec/options.hpp>

#include "scalars.hpp"
#include "sparse_matrix.hpp"

namespace sample::cg::gpu {

/// y = A x.
template <class T>
void multiply(twinvec::stream_handle stream, sparse_view<T> a, const T* x, T* y);

template <class T>
void choose_step(twinvec::stream_handle stream, scalars<T>* numbers);

template <class T>
void choose_direction(twinvec::stream_handle stream, scalars<T>* numbers);

/// Records what `work` queues on the stream as a CUDA graph. The result launches that graph.
std::function<void()> capture(twinvec::stream_handle stream, const std::function<void()>& work);

}  // namespace sample::cg::gpu
