#include "report.hpp"

namespace sample {

tv::context make_context(const settings& chosen) {
  tv::context ctx{chosen.impl, chosen.options};
  print("impl: ", tv::to_string(ctx.backend()));
  print("device: ", ctx.device_name());
  return ctx;
}

void print_launch(const tv::context& ctx) {
  const tv::launch_shape shape = ctx.last_launch();
  if (shape.blocks != 0) {
    print("launch: ", shape.blocks, shape.blocks == 1 ? " block of " : " blocks of ", shape.threads,
          shape.threads == 1 ? " thread" : " threads");
  } else if (ctx.backend() != tv::impl::raw && ctx.threads_per_block() != 0) {
    print("launch: left to the back end; --threads applies to raw alone");
  }
}

}  // namespace sample
