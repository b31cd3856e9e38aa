// The shapes at which cpu changes its way: vectors, tiles, panels and blocks, and threads' shares.

#include <algorithm>

#include <twinvec/elementwise.hpp>

#include "support/generator.hpp"
#include "support/scans.hpp"
#include "support/suite.hpp"

namespace tests {
namespace {

/// Few bits, and now and then a far smaller number, so that many sums are ties or nearly so.
problem with_ties(generator& random, reduction op, type element, std::size_t n) {
  problem task = random.make(op, element, n);
  const int precision = format_of(scalar_type(element)).precision;
  for (numbers* operand : {&task.x, &task.y}) {
    for (number& x : *operand) {
      const int exponent = is_integer(element) || !random.one_in(3) ? 0 : -precision;
      x = representable(element, random.between(-2, 2) * power_of_two(exponent));
    }
  }
  return task;
}

/// Ordinary, tied or now and then hard.
problem mixed(generator& random, reduction op, type element, std::size_t n) {
  const bool is_hard = random.one_in(8) && !is_integer(element);
  problem task =
      random.one_in(3)
          ? with_ties(random, op, element, n)
          : random.make(op, element, n, is_hard ? random.pick(all_flavours) : flavour::ordinary);
  task.ddof = 0;
  return task;
}

tv::context with_threads(int threads) {
  return tv::context{tv::impl::cpu, {.cpu_threads = threads}};
}

}  // namespace

TEST_CASE("very short vectors are right in one lane and in all [cpu]") {
  tv::context ctx{tv::impl::cpu};
  generator random{139};
  for (const reduction op : {reduction::sum, reduction::dot, reduction::asum, reduction::nrm2}) {
    for (const type element : float_and_double) {
      for (std::size_t trial = 0; trial < 400; ++trial) {
        check_reduction(ctx, mixed(random, op, element, 1 + trial % 20));
      }
    }
  }
}

TEST_CASE("tiles of short rows are right for every reduction and type [cpu]") {
  tv::context ctx{tv::impl::cpu};
  generator random{140};
  for (const reduction op : all_reductions) {
    for (const type element : all_types) {
      if (!supports(op, element)) continue;
      for (const packing how : {random.pick(matrix_packings), random.pick(segment_packings)}) {
        const bool is_even = how != packing::segments32 && how != packing::segments64;
        const std::size_t length = random.size(40);
        const bool skips = takes_skip_nan(op) && random.one_in(3);
        std::vector<problem> rows(60 + random.below(80));
        for (problem& row : rows) {
          row = mixed(random, op, element, is_even ? length : 1 + random.below(length));
          if (skips) row = random.with_nans(row, is_even ? 0 : random.below(3));
        }
        placement where = random.anywhere(false);
        if (random.one_in(2) || where.x.stride == 0 || where.y.stride == 0) where = {};
        check_batch(ctx, rows, how, where);
      }
    }
  }
}

TEST_CASE("ties in short rows need no second pass [cpu]") {
  tv::context ctx{tv::impl::cpu};
  generator random{141};
  for (const reduction op : {reduction::sum, reduction::dot, reduction::mean, reduction::asum}) {
    for (const type element : float_and_double) {
      for (const packing how : {packing::rows, packing::columns}) {
        std::vector<problem> rows(200);
        for (problem& row : rows) {
          row = with_ties(random, op, element, 4);
          std::ranges::fill(row.y, 3);
        }
        check_batch(ctx, rows, how);
      }
    }
  }
  CHECK(ctx.second_passes() == 0);
}

TEST_CASE("columns are right across panels, blocks and threads [cpu]") {
  generator random{142};
  for (const auto& [height, width] : {std::pair{3, 22'000}, {70, 1'025}, {8'193, 9}, {20'000, 5}}) {
    for (const int threads : {1, 3}) {
      tv::context ctx = with_threads(threads);
      const reduction op = random.pick(row_reductions);
      const type element = random.pick(float_and_double);
      std::vector<problem> columns(width);
      for (problem& column : columns) column = mixed(random, op, element, height);
      columns[1] = random.make(op, element, height, flavour::special);
      columns[2] = random.make(op, element, height, flavour::cancelling);
      for (problem& column : columns) column.ddof = 0;
      check_batch(ctx, columns, packing::columns);
    }
  }
}

TEST_CASE("threads share long segments, wherever those lie among short ones [cpu]") {
  generator random{143};
  for (const reduction op : row_reductions) {
    tv::context ctx = with_threads(random.between(2, 7));
    const type element = random.pick(float_and_double);
    std::vector<problem> rows(300);
    for (problem& row : rows) row = mixed(random, op, element, 1 + random.below(20));
    rows[0] = random.make(op, element, 70'000);
    rows[random.below(299) + 1] = random.make(op, element, 100'000, flavour::cancelling);
    rows.push_back(random.make(op, element, 8'193, flavour::special));
    rows.push_back(random.make(op, element, 40'000));
    for (problem& row : rows) row.ddof = 0;
    check_batch(ctx, rows, packing::segments32);
  }
}

TEST_CASE("a scan is right when threads cut its rows or its columns [cpu]") {
  generator random{144};
  for (const type element : {type::f32, type::f64, type::i32}) {
    for (const auto& [count, how] : {std::pair{2, packing::rows}, {5, packing::columns}}) {
      tv::context ctx = with_threads(5);
      scan_problem task{element, random.one_in(2), {}};
      for (int k = 0; k < count; ++k) {
        const flavour kind = is_integer(element) ? flavour::ordinary : all_flavours[k % 4];
        task.rows.push_back(random.values(element, 170'000 / count, kind));
      }
      check_scan(ctx, task, {.x_rows = how, .y_rows = how, .in_place = random.one_in(2)});
    }
  }
}

TEST_CASE("a prefix of floats that a double would round to a tie is rounded once [cpu]") {
  tv::context ctx{tv::impl::cpu};
  for (const real first : {1.0L, 1 + 0x1p-23L}) {
    for (const real nudge : {0x1p-70L, -0x1p-70L}) {
      for (std::size_t zeros = 0; zeros < 9; ++zeros) {
        numbers x(100);
        std::ranges::copy(numbers{first, 0x1p-24L, nudge}, &x[zeros]);
        check_scan(ctx, {type::f32, zeros % 2 == 0, {x}});
      }
    }
  }
}

TEST_CASE("every 16-bit number is widened, scaled and rounded as by its own conversions [cpu]") {
  tv::context ctx{tv::impl::cpu};
  const auto check = [&]<class T>(T) {
    std::vector<T> all(1 << 16);
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = T::from_bits(static_cast<std::uint16_t>(i));
    }
    for (const float a : {1.0F, 0.5F, 1.5F, 0x1.000002p-1F, 0x1.fffffep-11F, 0x1.8p-120F, 1e30F}) {
      std::vector<T> scaled = all;
      tv::scale(ctx, a, scaled);
      const auto is_right = [a](T x, T result) {
        return std::isnan(x) ? std::isnan(result) : result.bits() == T{double{a} * x}.bits();
      };
      CHECK(std::ranges::equal(all, scaled, is_right));
    }
  };
  check(tv::half{});
  check(tv::bfloat16{});
}

}  // namespace tests
