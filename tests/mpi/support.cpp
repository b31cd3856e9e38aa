// The helpers of the MPI cases, and their main.

#include "support.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string_view>
#include <twinvec/error.hpp>
#include <utility>

#include "../support/missing_gpu.hpp"

namespace {

tests::collective_counts counts;
bool next_allgather_fails = false;
/// cpu; then raw and thrust, with --gpu.
std::vector<tv::context> contexts;

}  // namespace

// These take the place of MPI's own functions, which stay within reach under the prefix PMPI.

int MPI_Allgather(const void* in, int in_count, MPI_Datatype in_type, void* out, int out_count,
                  MPI_Datatype out_type, MPI_Comm comm) {
  ++counts.allgathers;
  if (std::exchange(next_allgather_fails, false)) return MPI_ERR_OTHER;
  return PMPI_Allgather(in, in_count, in_type, out, out_count, out_type, comm);
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  ++counts.allreduces;
  return PMPI_Allreduce(in, out, count, type, op, comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  ++counts.broadcasts;
  return PMPI_Bcast(data, count, type, root, comm);
}

namespace tests {

int rank() {
  int number = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  return number;
}

int ranks() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

tv::context& alone() { return contexts[0]; }

void for_each_placement(const std::function<void(const placement&)>& body) {
  const auto run = [&](int backend, bool on_host) {
    tv::context& ctx = contexts[static_cast<std::size_t>(backend)];
    INFO("rank ", rank(), " on ", std::string{tv::to_string(ctx.backend())}, ", host: ", on_host);
    body({ctx, on_host});
  };
  constexpr int cpu = 0, raw = 1, thrust = 2;
  if (contexts.size() == 1) return run(cpu, true);
  run(raw, false);
  run(thrust, false);
  run((rank() + 1) % 3, rank() % 2 == 0);
  run((rank() + 2) % 3, rank() % 4 < 2);
}

part even_part(std::size_t n) {
  const auto start = [&](int of) { return n * std::size_t(of) / std::size_t(ranks()); };
  return {start(rank()), start(rank() + 1) - start(rank())};
}

void for_each_split(std::size_t n, const std::function<void(part)>& body) {
  const auto run = [&](const std::string& name, part mine) {
    INFO("split: ", name);
    body(mine);
  };
  run("even", even_part(n));
  if (ranks() == 1) return;

  std::mt19937_64 random{n};
  std::vector<std::size_t> cuts{0, n};
  for (int k = 1; k < ranks(); ++k) cuts.push_back(random() % (n + 1));
  std::ranges::sort(cuts);
  if (ranks() > 2) cuts[2] = cuts[1];
  const auto own = static_cast<std::size_t>(rank());
  run("random; rank 1 of 3 or more is empty", {cuts[own], cuts[own + 1] - cuts[own]});
  const int middle = ranks() / 2;
  run("all on the middle rank", {0, rank() == middle ? n : 0});
}

template <class T>
std::vector<T> cancelling(std::size_t pairs, unsigned seed) {
  using limits = std::numeric_limits<T>;
  std::mt19937_64 random{seed};
  std::uniform_int_distribution<int> exponent{limits::min_exponent, limits::max_exponent - 1};
  std::vector<T> x{T{cancelled_sum}};
  for (const T fraction : ordinary<T>(pairs, seed)) {
    x.push_back(std::ldexp(fraction, exponent(random)));
    x.push_back(-x.back());
  }
  std::ranges::shuffle(x, random);
  return x;
}

template std::vector<float> cancelling(std::size_t, unsigned);
template std::vector<double> cancelling(std::size_t, unsigned);

std::string bits(double value) {
  char text[32] = "nan";
  if (!std::isnan(value)) std::snprintf(text, sizeof text, "%a", value);
  return text;
}

collective_counts count_collectives(const std::function<void()>& work) {
  counts = {};
  work();
  return counts;
}

void fail_next_allgather() { next_allgather_fails = true; }

}  // namespace tests

namespace {

/// Outside MPI's lifetime, a call must throw rather than end the process.
bool refuses_with(std::string_view reason) {
  const auto refuses = [&](auto call) {
    try {
      call();
    } catch (const tv::invalid_argument& error) {
      if (std::string_view{error.what()}.ends_with(reason)) return true;
    }
    std::fprintf(stderr, "failed: expected the error \"%s\"\n", std::string{reason}.c_str());
    return false;
  };
  return refuses([] { tv::mpi::sum(tests::alone(), MPI_COMM_WORLD, std::vector{1.0}); }) &&
         refuses(tv::mpi::exact_sum_type) && refuses(tv::mpi::exact_sum_op);
}

int hooks_passed = 0;

/// Has MPI_Finalize run a sum that needs the second pass, and one with the public handles.
void add_finalize_hook() {
  const auto hook = [](MPI_Comm, int, void*, void*) {
    const std::vector x = tests::cancelling<double>(100, 1);
    double total = 0;
    const auto sum = [&] { total = tv::mpi::sum(tests::alone(), MPI_COMM_WORLD, x); };
    const bool took_second_pass = tests::count_collectives(sum).allreduces == 1;
    tv::exact_sum own;
    own += 1;
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, tv::mpi::exact_sum_type(), tv::mpi::exact_sum_op(),
                  MPI_COMM_WORLD);
    const double ranks = tests::ranks();
    if (took_second_pass && total == ranks * tests::cancelled_sum && own.round<double>() == ranks) {
      ++hooks_passed;
    }
    return int{MPI_SUCCESS};
  };
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, hook, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

int run_cases(int argc, char** argv) {
  if (std::find(argv, argv + argc, std::string_view{"--gpu"}) != argv + argc) {
    int usable = tv::available(tv::impl::raw) ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &usable, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (usable == 0) {
      if (tests::rank() == 0) tests::report_missing_gpu("a rank has no GPU");
      return tests::gpu_required() ? EXIT_FAILURE : tests::exit_skipped;
    }
    // The least staging, so that long host operands come in several chunks.
    const tv::options settings{.staging_bytes = std::size_t{64} << 10};
    contexts.emplace_back(tv::impl::raw, settings);
    contexts.emplace_back(tv::impl::thrust, settings);
  }
  doctest::Context run{argc, argv};
  run.setOption("minimal", tests::rank() != 0);
  run.setOption("no-colors", true);  // The ranks share one terminal.
  if (tests::ranks() == 1) {
    std::printf("skipped: the cases that need two ranks or more\n");
    run.addFilter("test-suite-exclude", "several ranks");
  }
  return run.run();
}

}  // namespace

int main(int argc, char** argv) {
  contexts.emplace_back(tv::impl::cpu);
  const bool refused_before = refuses_with("call MPI_Init first");
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  // One hook is older than the library's handles, and one newer. With --no-run no case runs, and
  // the handles are first made inside a hook.
  add_finalize_hook();
  const int status = run_cases(argc, argv);
  add_finalize_hook();
  std::fflush(stdout);
  MPI_Finalize();
  const bool refused_after = refuses_with("MPI_Finalize has been called");
  if (hooks_passed != 2) std::fprintf(stderr, "failed: a sum inside MPI_Finalize\n");
  return refused_before && refused_after && hooks_passed == 2 ? status : EXIT_FAILURE;
}
