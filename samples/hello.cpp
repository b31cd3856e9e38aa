// Each thread of a grid reports where it is. kernels/hello.cu has the kernel and its Thrust twin.

#include "kernels/hello.hpp"

#include <limits>
#include <twinvec/twinvec.hpp>
#include <vector>

#include "support/sample.hpp"

namespace {

void run(const sample::settings& settings, unsigned blocks, unsigned threads) {
  tv::context ctx = sample::make_context(settings);
  const std::size_t n = std::size_t{blocks} * threads;
  sample::require_room(ctx, n,
                       {.host = sizeof(sample::greeting), .device = sizeof(sample::greeting)});

  // A GPU prints in any order, so each thread writes to its own element and the host prints.
  tv::vector<sample::greeting> written{ctx, n};
  if (ctx.backend() == tv::impl::cpu) {
    const sample::greeting_at greeting_at{blocks, threads};
    for (std::size_t i = 0; i < n; ++i) written.data()[i] = greeting_at(i);
  } else if constexpr (sample::has_cuda) {
    const auto greet =
        ctx.backend() == tv::impl::raw ? sample::greet_with_kernel : sample::greet_with_thrust;
    greet(ctx.stream(), blocks, threads, written.data());
  }
  const std::vector<sample::greeting> greetings = written.to_host();

  std::size_t index = 0;
  for (unsigned block = 0; block < blocks; ++block) {
    for (unsigned thread = 0; thread < threads; ++thread, ++index) {
      const sample::greeting& got = greetings[index];
      sample::print("hello: grid size ", got.grid_size, ", block ", got.block, ", block size ",
                    got.block_size, ", thread ", got.thread, ", global index ", got.global_index);
      if (got != sample::greeting{blocks, block, threads, thread, index}) {
        sample::fail("check failed: thread ", thread, " of block ", block, " reported wrongly");
      }
    }
  }
  sample::print("check: passed");
}

}  // namespace

int main(int argc, char** argv) {
  std::size_t blocks = 4;
  std::size_t threads = 6;
  sample::command_line flags{"Each thread reports its place in the grid."};
  flags.add_count("--blocks", blocks, 1, std::numeric_limits<int>::max(), "Blocks in the grid");
  flags.add_count("--threads", threads, 1, 1024, "Threads in a block");
  return flags.run(argc, argv, [&](const sample::settings& settings) {
    run(settings, static_cast<unsigned>(blocks), static_cast<unsigned>(threads));
  });
}
