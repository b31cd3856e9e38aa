// Independent jobs overlap when each has a context, and so a stream, of its own.

#include <algorithm>
#include <cstdio>
#include <future>
#include <twinvec/twinvec.hpp>
#include <utility>
#include <vector>

#include "support/sample.hpp"

namespace {

std::size_t job_count = 4;

// A job repeats its work, so that it outweighs the start of a thread.
constexpr std::size_t elements_per_job = std::size_t{1} << 26;
constexpr std::size_t most_rounds = 200;

/// Adds two vectors and sums the result, several times over.
template <class T>
class job {
 public:
  job(tv::context ctx, std::size_t n, std::size_t id)
      : ctx_{std::move(ctx)}, id_{id}, x_{ctx_, n}, y_{ctx_, n}, z_{ctx_, n} {
    std::vector<T> values(n);
    for (std::size_t i = 0; i < n; ++i) values[i] = x_at(i);
    tv::copy(ctx_, values, x_);
    tv::fill(ctx_, id_, y_);
  }

  void run(std::size_t rounds) {
    for (std::size_t round = 0; round < rounds; ++round) {
      tv::add(ctx_, x_, y_, z_);
      total_ = tv::sum(ctx_, z_);  // Waits for this job's stream alone.
    }
  }

  /// Clears the results too, so that the next run cannot pass on this one's.
  T check_and_clear() {
    const auto expected = [&](std::size_t i) { return x_at(i) + static_cast<T>(id_); };
    sample::check_each(z_.to_host(), expected);
    sample::serial_sum serial;
    for (std::size_t i = 0; i < z_.size(); ++i) serial.add(expected(i));
    sample::check("sum", total_, serial.allowed<T>(ctx_.accuracy()));
    tv::fill(ctx_, -1, z_);
    ctx_.synchronize();
    return std::exchange(total_, T{-1});
  }

 private:
  static T x_at(std::size_t i) { return static_cast<T>(i % 1000); }

  tv::context ctx_;
  std::size_t id_;
  tv::vector<T> x_;
  tv::vector<T> y_;
  tv::vector<T> z_;
  T total_ = -1;
};

template <class T>
void run(sample::settings settings) {
  // On cpu a job gets one core, as on a GPU a short job gets a part of the card.
  if (settings.impl == tv::impl::cpu) settings.options.cpu_threads = 1;
  const std::size_t n = settings.n;
  sample::require_room(sample::make_context(settings), n,
                       {.host = sizeof(T), .device = 3 * sizeof(T) * job_count});

  std::vector<job<T>> jobs;
  jobs.reserve(job_count);
  for (std::size_t id = 0; id < job_count; ++id) {
    jobs.emplace_back(tv::context{settings.impl, settings.options}, n, id);
    jobs.back().run(1);  // The first call loads the kernels, which should not be timed.
  }
  const std::size_t rounds = std::clamp<std::size_t>(elements_per_job / (n + 1), 1, most_rounds);

  const double in_turn = sample::seconds([&] {
    for (job<T>& each : jobs) each.run(rounds);
  });
  for (job<T>& each : jobs) each.check_and_clear();

  // One thread uses a context at a time, and separate contexts share nothing.
  const double at_once = sample::seconds([&] {
    std::vector<std::future<void>> running;
    running.reserve(jobs.size());
    for (job<T>& each : jobs) {
      running.push_back(std::async(std::launch::async, [&each, rounds] { each.run(rounds); }));
    }
    for (std::future<void>& each : running) each.get();
  });

  sample::print("jobs: ", job_count, ", each ", rounds, " rounds on ", n, " elements");
  for (std::size_t id = 0; id < job_count; ++id) {
    sample::print("sum ", id, ": ", jobs[id].check_and_clear());
  }
  sample::print_time("one after another", in_turn);
  sample::print_time("at once", at_once);
  std::printf("speed-up: %.2f\n", in_turn / at_once);
  sample::print("check: passed");
}

}  // namespace

int main(int argc, char** argv) {
  sample::command_line flags{"Runs independent vector sums one after another, then at once."};
  flags.add_size_and_type(std::size_t{1} << 18);
  flags.add_count("--streams", job_count, 1, 64, "Jobs, each with a context of its own");
  return flags.run(argc, argv, run<float>, run<double>);
}
