#pragma once

#include <cstddef>
#include <functional>
#include <twinvec/vector.hpp>

#include "../support/room.hpp"
#include "scalars.hpp"
#include "sparse_matrix.hpp"

namespace sample::cg {

/// A sparse matrix in the memory where a context computes.
template <class T>
class sparse_operator {
 public:
  sparse_operator(twinvec::context& ctx, const sparse_matrix<T>& a);

  /// Queues y = A x, with the same bits on every back end. Both are in the context's memory.
  void multiply(twinvec::context& ctx, const T* x, T* y) const;

 private:
  twinvec::vector<index> offsets_;
  twinvec::vector<index> columns_;
  twinvec::vector<T> values_;
};

/// Conjugate gradients for A x = b, from x = 0. The context, A and b must outlive it.
template <class T>
class solver {
 public:
  /// Enough to hide the launch of a graph and a look at the scalars, and few enough to waste little
  /// after the last iteration that counts.
  static constexpr std::size_t iterations_per_batch = 16;

  solver(twinvec::context& ctx, const sparse_operator<T>& a, const twinvec::vector<T>& b,
         double tolerance, std::size_t iteration_limit);
  solver(const solver&) = delete;
  solver& operator=(const solver&) = delete;

  /// Queues a batch of iterations. On a GPU that is one graph launch, and the host does not wait.
  void run_batch() { run_batch_(); }

  /// The scalars after the last batch. Waits.
  [[nodiscard]] scalars<T> progress() const { return numbers_.to_host()[0]; }
  [[nodiscard]] const twinvec::vector<T>& solution() const { return x_; }
  /// distance(b, A x) / nrm2(b), from x itself and not from the recurrence. Waits.
  T residual();

 private:
  void iterate();

  twinvec::context& ctx_;
  const sparse_operator<T>& a_;
  const twinvec::vector<T>& b_;
  twinvec::vector<T> x_;
  twinvec::vector<T> r_;
  twinvec::vector<T> p_;
  twinvec::vector<T> q_;
  twinvec::vector<scalars<T>> numbers_;
  std::function<void()> run_batch_;
};

/// The bytes that a solve takes for each unknown. The matrix is on both sides, with b and x on the
/// host, and b, x, r, p and q on the device.
template <class T>
footprint footprint_of_row(std::size_t entries) {
  const std::size_t matrix = sizeof(index) + entries * (sizeof(index) + sizeof(T));
  return {.host = matrix + 2 * sizeof(T), .device = matrix + 5 * sizeof(T)};
}

/// Fails with the reason, unless the solver has converged.
template <class T>
void require_convergence(const scalars<T>& numbers);

}  // namespace sample::cg
