// conjugate_gradient's Poisson problem, with the rows split among MPI ranks:
//
//   mpirun -np 4 build/samples/distributed_cg
//
// Dot products are the only place where the split could show, and tv::mpi rounds each of them
// once. So any number of ranks takes the same steps to the same bits as one process.

#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <limits>
#include <twinvec/mpi.hpp>
#include <vector>

#include "cg/problem.hpp"
#include "cg/solver.hpp"
#include "mpi/halo.hpp"
#include "mpi/world.hpp"
#include "support/sample.hpp"

namespace {

namespace cg = sample::cg;
namespace world = sample::world;

// Zero stands for the default, which depends on the type or the size.
double given_tolerance = 0;
std::size_t given_limit = 0;

/// Works out |b - A x| / |b| with a serial loop on each rank, and allows what conjugate_gradient
/// allows. `x` has its halo, and this rank's own elements start at x[own].
template <class T>
void check(const cg::sparse_matrix<T>& a, const std::vector<T>& b, const std::vector<T>& x,
           std::size_t own, T reported, double tolerance, std::size_t iterations) {
  using sample::wide;
  wide rr = 0;
  wide bb = 0;
  wide xx = 0;
  for (std::size_t row = 0; row < a.rows(); ++row) {
    wide r = b[row];
    for (cg::index k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      r -= wide{a.values[k]} * x[a.columns[k]];
    }
    rr += r * r;
    bb += wide{b[row]} * b[row];
    xx += wide{x[own + row]} * x[own + row];
  }
  for (wide* total : {&rr, &bb, &xx}) *total = world::combine(*total, MPI_LONG_DOUBLE);
  if (world::rank() != 0) return;

  constexpr wide norm_of_a = 12;
  const wide residual = std::sqrt(rr / bb);
  const wide one_product = std::numeric_limits<T>::epsilon() * (cg::poisson::entries_per_row + 2) *
                           (1 + norm_of_a * std::sqrt(xx / bb));
  const wide drift = static_cast<wide>(iterations) * one_product;
  if (!(residual <= std::sqrt(tolerance) && residual <= tolerance + drift)) {
    sample::fail("check failed: a serial loop finds a residual of ", static_cast<double>(residual),
                 "; ", sample::type_name<T>, " cannot reach a tolerance of ", tolerance);
  }
  sample::check("residual", reported, {residual - one_product, residual + one_product});
}

template <class T>
void run(const sample::settings& settings) {
  MPI_Comm comm = MPI_COMM_WORLD;
  const std::size_t n = settings.n;
  if (n == 0) sample::fail("--n must be 1 or more");
  const double tolerance = given_tolerance != 0 ? given_tolerance : cg::default_tolerance<T>;
  const std::size_t limit = given_limit != 0 ? given_limit : cg::default_iteration_limit(n);

  tv::context ctx = sample::make_context(settings);
  const cg::poisson problem{n};
  const sample::row_split split{n, problem.reach()};
  const sample::range rows = split.owned_by(world::rank());
  const sample::range columns = split.read_by(world::rank());
  const std::size_t row_bytes =
      sizeof(cg::index) + cg::poisson::entries_per_row * (sizeof(cg::index) + sizeof(T));
  sample::require_room(ctx, columns.size(),
                       {.host = row_bytes + 2 * sizeof(T), .device = row_bytes + 5 * sizeof(T)});
  sample::print("ranks: ", world::size());
  sample::print("matrix: 3-D Poisson, on a grid of side ", problem.side());
  sample::print("unknowns: ", n);
  sample::print("type: ", sample::type_name<T>);
  sample::print("tolerance: ", tolerance);

  const cg::sparse_matrix<T> matrix = problem.rows<T>(rows.first, rows.size(), columns.first);
  const std::vector<T> host_b = cg::right_hand_side<T>(rows.first, rows.size());
  const cg::sparse_operator<T> a{ctx, matrix};
  const tv::vector<T> b{ctx, host_b};
  tv::vector<T> r{ctx, b};
  tv::vector<T> q{ctx, rows.size()};
  sample::halo_vector<T> x{ctx, split};
  sample::halo_vector<T> p{ctx, split};
  tv::copy(ctx, b, p.own());
  const auto multiply_into_q = [&](sample::halo_vector<T>& v) {
    v.exchange(ctx);
    a.multiply(ctx, v.with_halo().data(), q.data());
  };

  // Every rank holds the same scalars, so all leave the loop together.
  auto now = cg::scalars<T>::start(tv::mpi::dot(ctx, comm, b, b), tolerance, limit);
  const double time = sample::seconds([&] {
    while (now.state == cg::status::running) {
      multiply_into_q(p);
      now.pq = tv::mpi::dot(ctx, comm, p.own(), q);
      now.choose_step();
      tv::axpy(ctx, now.minus_alpha, q, r);
      now.next_rr = tv::mpi::dot(ctx, comm, r, r);
      now.choose_direction();
      tv::axpy(ctx, now.alpha, p.own(), x.own());
      tv::axpby(ctx, 1, r, now.beta, p.own());
    }
    ctx.synchronize();
  });
  if (world::rank() == 0) cg::require_convergence(now);

  multiply_into_q(x);
  const T distance = tv::mpi::distance(ctx, comm, b, q);
  const T residual = distance / tv::mpi::nrm2(ctx, comm, b);
  const std::vector<T> host_x = x.with_halo().to_host();
  const std::size_t own = rows.first - columns.first;
  const std::uint64_t part = cg::checksum<T>({host_x.data() + own, rows.size()}, rows.first);
  sample::print_time("time", time);
  sample::print("iterations: ", now.iterations);
  sample::print("residual: ", residual);
  std::printf("checksum: %016" PRIx64 "\n", world::combine(part, MPI_UINT64_T));
  check(matrix, host_b, host_x, own, residual, tolerance, now.iterations);
  sample::print("check: passed");
}

}  // namespace

int main(int argc, char** argv) {
  sample::command_line flags{"Solves a 3-D Poisson problem by conjugate gradients on MPI ranks."};
  flags.add_size_and_type(32768, sample::real::f64, "Unknowns, on all ranks together");
  flags.add_fraction("--tolerance", given_tolerance,
                     "The |b - A x| / |b| to reach (default: 1e-9 in f64, 1e-4 in f32)");
  flags.add_count("--max-iterations", given_limit, 1, 1000000000000,
                  "When to give up (default: 20 n + 100)");
  return world::run(flags, argc, argv, run<float>, run<double>);
}
