// Objects that are destroyed after main returns must go quietly: exit status 0, and no output.

#include <cstdlib>
#include <optional>

#include <twinvec/twinvec.hpp>

#include "../support/missing_gpu.hpp"

namespace tv = twinvec;

namespace {

// These are registered before CUDA starts, so they are destroyed after it has shut down.
std::optional<tv::vector<double>> outlives_its_context;
std::optional<tv::context> late_context;
tv::vector<float> late_vector;

// These start the default back end before main does.
tv::context early_context;
const tv::vector<float> early_vector{early_context, {1, 2, 3}};

}  // namespace

int main(int argc, char** argv) {
  const tv::impl backend = argc > 1 ? tv::parse_impl(argv[1]) : tv::default_impl();
  if (!tv::available(backend)) return tests::gpu_required() ? EXIT_FAILURE : tests::exit_skipped;

  tv::context& ctx = late_context.emplace(backend);
  late_vector = tv::vector<float>{ctx, 100'000};
  tv::fill(ctx, 2, late_vector);
  const bool right = tv::sum(ctx, late_vector) == 200'000 &&
                     tv::sum(early_context, early_vector) == 6 &&
                     tv::sum(ctx, late_vector.to_host()) == 200'000;
  // This is still queued at exit.
  tv::fill(ctx, 1, outlives_its_context.emplace(ctx, 1'000'000));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
