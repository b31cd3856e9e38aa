// Operands in every kind of memory, and `vector`.

#include <array>
#include <numeric>
#include <span>
#include <utility>

#include <twinvec/twinvec.hpp>

#include "support/batches.hpp"
#include "support/generator.hpp"
#include "support/refusal.hpp"

namespace tests {
namespace {

constexpr std::size_t least_staging = std::size_t{64} << 10;

/// A context on which host data of modest size takes many chunks.
tv::context with_little_staging(const tv::context& like) {
  return tv::context{like.backend(), tv::options{.staging_bytes = least_staging}};
}

/// Has the members through which a `thrust::device_vector` is read.
struct like_a_device_vector {
  struct pointer {
    float* address;
    [[nodiscard]] float* get() const { return address; }
  };
  tv::view<float> elements;
  [[nodiscard]] pointer data() const { return {elements.data()}; }
  [[nodiscard]] std::size_t size() const { return elements.size(); }
};

}  // namespace

GPU_TEST("element-wise operations take any mix of memory, in many chunks") {
  tv::context chunked = with_little_staging(ctx);
  generator random{110};
  for (std::size_t trial = 0; trial < scaled(90, 60); ++trial) {
    const mapping op = random.pick(all_mappings);
    const type element = random.pick(all_types);
    if (!supports(op, element)) continue;
    const std::size_t n =
        trial % 3 == 0 ? random.size(1'000) : 1 + random.below(scaled(16'000, 12'000));
    const update task = random.make(op, element, n);
    check_update(trial % 4 == 0 ? ctx : chunked, task, random.anywhere(true));
  }
}

GPU_TEST("reductions take any mix of memory, in many chunks") {
  tv::context chunked = with_little_staging(ctx);
  generator random{111};
  for (std::size_t trial = 0; trial < scaled(120, 80); ++trial) {
    const reduction op = random.pick(all_reductions);
    const type element = random.pick(all_types);
    if (!supports(op, element)) continue;
    const std::size_t n =
        trial % 3 == 0 ? random.size(1'000) : 1 + random.below(scaled(24'000, 12'000));
    const problem task = random.make(op, element, n, random.pick(all_flavours));
    check_reduction(trial % 4 == 0 ? ctx : chunked, task, random.anywhere(true));
  }
}

GPU_TEST("a tie is broken, and an index is found, across chunks of host data") {
  tv::context chunked = with_little_staging(ctx);
  generator random{112};
  for (const place memory : {place::host, place::pinned}) {
    const placement where{{memory}, {memory}};
    for (const type element : float_and_double) {
      for (const reduction op : {reduction::sum, reduction::dot, reduction::nrm2}) {
        problem task = random.tie(op, element, nudge::above);
        random.scatter(task, 40'000);
        check_reduction(chunked, task, where);
      }
      numbers x(40'000, -0.0L);
      check_answer(chunked, {reduction::sum, element, x}, -0.0L, where);
      x[25'000] = x[39'999] = 7;
      check_answer(chunked, {reduction::argmax, element, x}, 25'000, where);
    }
  }
}

GPU_TEST("host rows and segments may be longer than the staging memory, or many to a chunk") {
  tv::context chunked = with_little_staging(ctx);
  generator random{113};
  const layout host{place::host};
  for (const std::size_t length : {30, 12'000}) {
    std::vector<problem> rows;
    rows.reserve(24'000 / length);
    for (std::size_t i = 0; i < 24'000 / length; ++i) {
      const flavour kind = i % 50 == 1 ? flavour::cancelling : flavour::ordinary;
      rows.push_back(random.make(reduction::dot, type::f64, length, kind));
    }
    for (const packing how : {packing::rows, packing::columns, packing::segments32}) {
      check_batch(chunked, rows, how, {host, host, host, place::host});
      check_batch(chunked, rows, how, {host});
    }
  }
}

GPU_TEST("staging stays within its limit, whatever the size") {
  tv::context chunked = with_little_staging(ctx);
  const std::size_t before = chunked.workspace_bytes();
  std::vector<float> x(small_scale() ? 20'000 : scaled(3'000'000, 100'000));
  std::iota(x.begin(), x.end(), 1.0F);
  const auto n = static_cast<double>(x.size());
  tv::axpy(chunked, 2, x, x);
  CHECK(tv::sum<double>(chunked, x) == 3 * n * (n + 1) / 2);
  CHECK(chunked.workspace_bytes() <= before + least_staging);
}

BACKEND_TEST("an operand may be a container, an array, a span or a temporary") {
  std::vector<float> y{10, 20, 30};
  const std::array<float, 3> x{1, 2, 3};
  float z[3] = {};
  tv::add(ctx, x, y, z);
  tv::axpy(ctx, -1, std::span{z}, std::span{y});
  CHECK(y == std::vector<float>{-1, -2, -3});
  CHECK(tv::dot(ctx, std::vector<float>{1, 1, 1}, z) == 66);

  tv::vector<float> owned{ctx, x};
  like_a_device_vector wrapped{owned};
  tv::scale(ctx, 2, wrapped);
  CHECK(tv::sum(ctx, wrapped) == 12);
}

BACKEND_TEST("a vector starts as zeros or as a copy, in device or managed memory") {
  for (const tv::memory kind : {tv::memory::device, tv::memory::managed}) {
    // The next vector may get this memory back, and must still start as zeros.
    tv::vector<double> used{ctx, 1'001, kind};
    tv::fill(ctx, 5, used);
    used = {};
    const tv::vector<double> zeros{ctx, 1'001, kind};
    CHECK(zeros.to_host() == std::vector<double>(1'001));
    const int size = static_cast<int>(zeros.size());
    CHECK(tv::vector<int>{ctx, size, kind}.size() == zeros.size());
    CHECK(tv::vector<int>{ctx, {5}, kind}.to_host() == std::vector<int>{5});

    const std::vector<int> values{1, 2, 3, 4, 5};
    const tv::vector copy{ctx, values, kind};
    CHECK(copy.to_host() == values);
    const tv::vector strided{ctx, tv::view{copy.data() + 4, 3, -2}, kind};
    CHECK(strided.to_host() == std::vector<int>{5, 3, 1});
    const tv::vector repeated{ctx, tv::view{values.data() + 1, 3, 0}, kind};
    CHECK(repeated.to_host() == std::vector<int>{2, 2, 2});
  }
}

BACKEND_TEST("a vector moves, may be empty, and checks its subviews") {
  static_assert(!std::is_copy_constructible_v<tv::vector<float>> &&
                std::is_nothrow_move_constructible_v<tv::vector<float>>);
  tv::vector<float> first{ctx, {1, 2, 3, 4}};
  const float* const address = first.data();
  tv::vector<float> second{ctx, 0};
  CHECK(second.to_host().empty());
  CHECK(tv::sum(ctx, second) == 0);
  second = std::move(first);
  CHECK((second.data() == address));
  CHECK(tv::sum(ctx, second.subview(1, 2)) == 5);
  CHECK(second.subview(4, 0).empty());
  check_refused("subview", [&] { static_cast<void>(second.subview(3, 2)); });
  check_refused("subview", [&] { static_cast<void>(second.subview(2, ~std::size_t{0})); });
}

BACKEND_TEST("a vector may outlive its context, with work still queued") {
  tv::vector<float> x;
  {
    tv::context brief{ctx.backend()};
    x = tv::vector<float>{brief, 10'001};
    tv::fill(brief, 2, x);
  }
  CHECK(x.to_host() == std::vector<float>(10'001, 2));
  CHECK(tv::sum(ctx, x) == 20'002);
}

BACKEND_TEST("a result left in memory feeds the next call as a scalar, with no wait between") {
  tv::vector<double> x{ctx, {3, 4}};
  tv::vector<double> y{ctx, {1, 1}};
  tv::vector<double> scalars{ctx, 2};
  tv::nrm2(ctx, x, scalars.subview(0, 1));
  tv::axpy(ctx, scalars.subview(0, 1), x, y);
  tv::sum(ctx, y, scalars.subview(1, 1));
  tv::axpby(ctx, scalars.subview(1, 1), x, scalars.subview(0, 1), y);
  CHECK(y.to_host() == std::vector<double>{191, 253});
}

}  // namespace tests
