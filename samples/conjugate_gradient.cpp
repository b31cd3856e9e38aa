// Solves A x = b. Every dot product is rounded once and the sparse product has a fixed order, so
// every back end takes the same steps to the same bits. cg/solver.cpp has the iteration.

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <limits>
#include <twinvec/vector.hpp>
#include <vector>

#include "cg/matrix_market.hpp"
#include "cg/problem.hpp"
#include "cg/solver.hpp"
#include "support/progress_line.hpp"
#include "support/sample.hpp"

namespace {

namespace cg = sample::cg;

// Zero stands for the default, which depends on the type or the size.
double given_tolerance = 0;
std::size_t given_limit = 0;

template <class T>
void require_room(const tv::context& ctx, std::size_t unknowns, std::size_t entries_per_row) {
  const std::size_t row = sizeof(cg::index) + entries_per_row * (sizeof(cg::index) + sizeof(T));
  sample::require_room(ctx, unknowns, {.host = row + 2 * sizeof(T), .device = row + 5 * sizeof(T)});
}

template <class T>
cg::sparse_matrix<T> make_matrix(const tv::context& ctx, const sample::settings& settings) {
  if (!settings.inputs.empty()) {
    cg::sparse_matrix<T> a = cg::read_matrix_market<T>(settings.inputs[0]);
    require_room<T>(ctx, a.rows(), a.values.size() / a.rows() + 1);
    sample::print("matrix: ", settings.inputs[0].path());
    return a;
  }
  if (settings.n == 0) sample::fail("--n must be 1 or more");
  require_room<T>(ctx, settings.n, cg::poisson::entries_per_row);
  const cg::poisson problem{settings.n};
  sample::print("matrix: 3-D Poisson, on a grid of side ", problem.side());
  return problem.rows<T>(0, settings.n);
}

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

/// Works out |b - A x| / |b| with a serial loop. It may exceed the tolerance by what rounding puts
/// between the recurrence and the truth: per iteration, a small multiple of u |A| |x|. But
/// an x with fewer than half the digits that were asked for is no solution, whatever the cause.
template <class T>
void check(const cg::sparse_matrix<T>& a, const std::vector<T>& b, const std::vector<T>& x,
           T reported, double tolerance, std::size_t iterations) {
  using sample::wide;
  wide rr = 0;
  wide bb = 0;
  wide xx = 0;
  wide norm_of_a = 0;
  cg::index longest_row = 0;
  for (std::size_t row = 0; row < a.rows(); ++row) {
    wide r = b[row];
    wide magnitude = 0;
    for (cg::index k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      r -= wide{a.values[k]} * x[a.columns[k]];
      magnitude += std::abs(a.values[k]);
    }
    rr += r * r;
    bb += wide{b[row]} * b[row];
    xx += wide{x[row]} * x[row];
    norm_of_a = std::max(norm_of_a, magnitude);
    longest_row = std::max(longest_row, a.offsets[row + 1] - a.offsets[row]);
  }
  const wide residual = std::sqrt(rr / bb);
  const wide one_product =
      std::numeric_limits<T>::epsilon() * (longest_row + 2) * (1 + norm_of_a * std::sqrt(xx / bb));
  const wide drift = static_cast<wide>(iterations) * one_product;
  if (!(residual <= std::sqrt(tolerance) && residual <= tolerance + drift)) {
    sample::fail("check failed: a serial loop finds a residual of ", static_cast<double>(residual),
                 "; with this matrix, ", sample::type_name<T>, " cannot reach a tolerance of ",
                 tolerance);
  }
  sample::check("residual", reported, {residual - one_product, residual + one_product});
}

template <class T>
void run(const sample::settings& settings) {
  tv::context ctx = sample::make_context(settings);
  const cg::sparse_matrix<T> matrix = make_matrix<T>(ctx, settings);
  const std::size_t n = matrix.rows();
  const double tolerance = given_tolerance != 0 ? given_tolerance : cg::default_tolerance<T>;
  const std::size_t limit = given_limit != 0 ? given_limit : cg::default_iteration_limit(n);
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
  check(matrix, host_b, x, residual, tolerance, last.iterations);
  sample::print("check: passed");
}

}  // namespace

int main(int argc, char** argv) {
  sample::command_line flags{"Solves a symmetric positive definite system by conjugate gradients."};
  flags.add_size_and_type(32768, sample::real::f64, "Unknowns of a generated 3-D Poisson problem");
  flags.add_inputs("--matrix", 1, "A Matrix Market file to solve instead");
  flags.add_fraction("--tolerance", given_tolerance,
                     "The |b - A x| / |b| to reach (default: 1e-9 in f64, 1e-4 in f32)");
  flags.add_count("--max-iterations", given_limit, 1, 1000000000000,
                  "When to give up (default: 20 n + 100)");
  return flags.run(argc, argv, run<float>, run<double>);
}
