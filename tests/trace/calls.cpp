// One call of each kind, and one that throws, whose range must end too. CMakeLists.txt lists the
// ranges that they have to give.

#include <cstdio>

#include <twinvec/twinvec.hpp>

namespace tv = twinvec;

int main() {
  tv::context ctx{tv::impl::cpu};
  tv::vector<float> x{ctx, {1, 2, 3}};
  tv::axpy(ctx, 2, x, x);
  tv::dot(ctx, x, x);
  int refused = 0;
  try {
    tv::add(ctx, x, x.subview(0, 2), x);
  } catch (const tv::invalid_argument&) {
    ++refused;
  }
  ctx.synchronize();
  static_cast<void>(x.to_host());
  std::printf(" refused: %d\n", refused);
}
