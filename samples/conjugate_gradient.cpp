// Solves A x = b. Every dot product is rounded once and the sparse product has a fixed order, so
// every back end takes the same steps to the same bits. cg/solver.cpp has the iteration.

#include <chrono>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <twinvec/vector.hpp>
#include <vector>

#include "cg/matrix_market.hpp"
#include "cg/problem.hpp"
#include "cg/serial_residual.hpp"
#include "cg/solver.hpp"
#include "cg/stopping_flags.hpp"
#include "support/progress_line.hpp"
#include "support/sample.hpp"

namespace {

namespace cg = sample::cg;

cg::stopping_flags stopping;

template <class T>
cg::sparse_matrix<T> make_matrix(const tv::context& ctx, const sample::settings& settings) {
  if (!settings.inputs.empty()) {
    cg::sparse_matrix<T> a = cg::read_matrix_market<T>(settings.inputs[0]);
    sample::require_room(ctx, a.rows(), cg::footprint_of_row<T>(a.values.size() / a.rows() + 1));
    sample::print("matrix: ", settings.inputs[0].path());
    return a;
  }
  if (settings.n == 0) sample::fail("--n must be 1 or more");
  sample::require_room(ctx, settings.n, cg::footprint_of_row<T>(cg::poisson::entries_per_row));
  const cg::poisson problem{settings.n};
  sample::print("matrix: 3-D Poisson, on a grid of side ", problem.side());
  return problem.rows<T>(0, settings.n);
}

/// Runs batches until the solver stops. A terminal shows the progress ten times a second.
template <class T>
cg::scalars<T> solve(cg::solver<T>& solver) {
  const sample::progress_line progress;
  cg::scalars<T> now = solver.progress();
  const T bb = now.rr;
  for (auto due = std::chrono::steady_clock::now(); now.state == cg::status::running;) {
    solver.run_batch();
    now = solver.progress();
    if (std::chrono::steady_clock::now() < due) continue;
    due = std::chrono::steady_clock::now() + std::chrono::milliseconds{100};
    progress.show(sample::join("iteration ", now.iterations, ", residual ",
                               static_cast<float>(std::sqrt(now.rr / bb))));
  }
  return now;
}

template <class T>
void run(const sample::settings& settings) {
  tv::context ctx = sample::make_context(settings);
  const cg::sparse_matrix<T> matrix = make_matrix<T>(ctx, settings);
  const std::size_t n = matrix.rows();
  const double tolerance = stopping.tolerance<T>();
  const std::size_t limit = stopping.iteration_limit(n);
  sample::print("unknowns: ", n);
  sample::print("entries: ", matrix.values.size());
  sample::print("type: ", sample::type_name<T>);
  sample::print("tolerance: ", tolerance);

  const std::vector<T> host_b = cg::right_hand_side<T>(0, n);
  const tv::vector<T> b{ctx, host_b};
  const cg::sparse_operator<T> a{ctx, matrix};
  cg::solver<T> solver{ctx, a, b, tolerance, limit};

  cg::scalars<T> last;
  const double time = sample::seconds([&] { last = solve(solver); });
  cg::require_convergence(last);

  const T residual = solver.residual();
  const std::vector<T> x = solver.solution().to_host();
  sample::print_time("time", time);
  sample::print("iterations: ", last.iterations);
  sample::print("residual: ", residual);
  std::printf("checksum: %016" PRIx64 "\n", cg::checksum<T>(x));
  cg::serial_residual<T>{matrix, host_b, x}.check(residual, tolerance, last.iterations);
  sample::print("check: passed");
}

}  // namespace

int main(int argc, char** argv) {
  sample::command_line flags{"Solves a symmetric positive definite system by conjugate gradients."};
  flags.add_size_and_type(32768, sample::real::f64, "Unknowns of a generated 3-D Poisson problem");
  flags.add_inputs("--matrix", 1, "In place of --n: a Matrix Market file");
  stopping.add_to(flags);
  return flags.run(argc, argv, run<float>, run<double>);
}
