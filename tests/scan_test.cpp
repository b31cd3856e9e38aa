#include <algorithm>
#include <cmath>

#include <twinvec/twinvec.hpp>

#include "support/generator.hpp"
#include "support/refusal.hpp"
#include "support/scans.hpp"

namespace tests {
namespace {

/// The elements in one of `raw`'s tiles.
std::size_t scan_tile_size(type element) { return 34'816 / format_of(sum_type(element)).bytes; }

/// As `generator::values`, but cancelling data comes back to small sums: often, and at its end.
numbers scan_data(generator& random, type element, std::size_t n, flavour kind) {
  if (kind != flavour::cancelling) return random.values(element, n, kind);
  numbers all;
  while (all.size() < n) {
    const numbers part = random.make(reduction::sum, element, random.size(n - all.size()), kind).x;
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

scan_problem random_scan(generator& random, type element, std::size_t count, std::size_t length,
                         flavour kind) {
  scan_problem task{element, random.one_in(2), {}};
  while (task.rows.size() < count) task.rows.push_back(scan_data(random, element, length, kind));
  return task;
}

scan_placement scan_anywhere(generator& random, bool any_memory, bool matrices) {
  const placement where = random.anywhere(any_memory);
  scan_placement made{where.x, where.z, {}, {}, random.one_in(3)};
  if (matrices) {
    made.x_rows = random.pick(matrix_packings);
    made.y_rows = random.one_in(2) ? made.x_rows : random.pick(matrix_packings);
  }
  return made;
}

/// Both scans, one of them in place.
void check_both_scans(tv::context& ctx, type element, const numbers& x) {
  check_scan(ctx, {element, false, {x}}, {.in_place = x.size() % 2 == 0});
  check_scan(ctx, {element, true, {x}}, {.in_place = x.size() % 2 != 0});
}

/// The values far apart, so that each is in a tile and a piece of its own.
numbers far_apart(type element, const numbers& values, real filler) {
  const std::size_t gap = scan_tile_size(element) + 5;
  numbers all(values.size() * gap, filler);
  for (std::size_t k = 0; k < values.size(); ++k) all[k * gap + 3] = values[k];
  return all;
}

}  // namespace

BACKEND_TEST("a float scan rounds each prefix on its own, with ties to even") {
  constexpr float big = 0x1p24F;
  const tv::vector<float> x{ctx, {big, 1, 1, 0, 1, 1}};
  tv::vector<float> y{ctx, x.size()};
  tv::inclusive_scan(ctx, x, y);
  CHECK(y.to_host() == std::vector<float>{big, big, big + 2, big + 2, big + 4, big + 4});
  tv::exclusive_scan(ctx, x, y);
  CHECK(y.to_host() == std::vector<float>{0, big, big, big + 2, big + 2, big + 4});
}

BACKEND_TEST("scans of every type and kind of data are correctly rounded, at any stride") {
  keep_every_check();
  generator random{1300};
  for (const type element : scanned_types) {
    check_both_scans(ctx, element, {});
    for (const flavour kind : all_flavours) {
      const std::size_t tile = scan_tile_size(element);
      for (std::size_t k = 0; k < scaled(12, 2); ++k) {
        const std::size_t n =
            k == 0 ? 2 * tile + random.below(3) : random.size(scaled(8, 1) * tile);
        check_scan(ctx, random_scan(random, element, 1, n, kind),
                   scan_anywhere(random, false, false));
      }
    }
  }
}

BACKEND_TEST("a long scan looks back over many tiles, on easy and on hard data") {
  keep_every_check();
  generator random{1301};
  for (const type element : {type::f32, type::f64, type::i32}) {
    const std::size_t n = scaled(140, element == type::f64 ? 36 : 3) * scan_tile_size(element) + 9;
    numbers x = random.values(element, n);
    check_both_scans(ctx, element, x);
    if (is_integer(element)) continue;
    // Most tiles have an exact total, and a few far apart have outputs that need all of them.
    for (std::size_t i = 100; i < n; i += n / 3 - 100) {
      const numbers noise = random.make(reduction::sum, element, 51, flavour::cancelling).x;
      std::ranges::copy(noise, x.begin() + static_cast<std::ptrdiff_t>(i));
    }
    check_scan(ctx, {element, false, {x}}, {.in_place = true});
    if (scaled(1, 0) == 1) {
      check_both_scans(ctx, element, scan_data(random, element, n, flavour::cancelling));
    }
  }
}

BACKEND_TEST("scans keep the rules for zeros, infinities and NaN, and survive an overflow") {
  for (const type element : float_and_double) {
    const numbers edges = edge_values(element);
    const real most = edges[6].real();
    const real least = edges[4].real();
    const real whole = power_of_two(format_of(element).precision);
    const std::vector<numbers> cases{{-0.0L, -0.0L, 0, -0.0L},   {-1, 1, -0.0L},
                                     {1, inf, -inf, 1},          {-inf, most, nan},
                                     {most, most, -most, -most}, {-most, -most, inf},
                                     {least, whole, 1, -least},  {-least, whole, 3, -whole}};
    for (const numbers& x : cases) {
      check_both_scans(ctx, element, x);
      check_both_scans(ctx, element, far_apart(element, x, -0.0L));
    }
    std::vector<numbers> triples;
    for (const number a : edges) {
      for (const number b : edges) {
        for (const number c : edges) triples.push_back({a, b, c, 1});
      }
    }
    for (const packing how : {packing::rows, packing::columns}) {
      check_scan(ctx, {element, how == packing::rows, triples}, {.x_rows = how, .y_rows = how});
    }
  }
}

BACKEND_TEST("a run of minus zeros keeps its sign to its end, wherever that is") {
  for (const type element : float_and_double) {
    for (const std::size_t run : {511, 512, 513, 50000}) {
      numbers x(2 * run, -0.0L);
      x[run] = 1;
      check_both_scans(ctx, element, x);
    }
  }
}

BACKEND_TEST("a prefix on or beside a midpoint is rounded the right way") {
  generator random{1302};
  for (const type element : float_and_double) {
    for (std::size_t k = 0; k < scaled(40, 4); ++k) {
      for (const nudge side : {nudge::below, nudge::none, nudge::above}) {
        problem tie = random.tie(reduction::sum, element, side);
        random.scatter(tie, random.size(2 * scan_tile_size(element)));
        check_scan(ctx, {element, k % 2 == 0, {tie.x}}, {.in_place = random.one_in(2)});
      }
    }
  }
}

BACKEND_TEST("an integer scan reports just the prefixes that it writes and that do not fit") {
  const real most = power_of_two(63) - 1;
  for (const numbers& x : {numbers{most, -most, -most, -1}, numbers{most, 1}, numbers{most, 1, -1},
                           numbers{-most, -1, -1, 5}}) {
    check_both_scans(ctx, type::i64, x);
    check_both_scans(ctx, type::i64, far_apart(type::i64, x, 0));
  }
  // Only an inclusive scan has the last element of each row, which may also end a thread's run.
  for (const std::size_t length : {2, 34, 48, 4'352}) {
    numbers row(length);
    row.front() = row.back() = most;
    for (const packing how : {packing::rows, packing::columns}) {
      for (const bool exclusive : {false, true}) {
        check_scan(ctx, {type::i64, exclusive, {3, row}}, {.x_rows = how, .y_rows = how});
      }
    }
  }
}

BACKEND_TEST("rows and columns are scanned one by one, in any two layouts") {
  keep_every_check();
  generator random{1303};
  for (const type element : scanned_types) {
    const std::size_t tile = scan_tile_size(element);
    for (const std::size_t length : {std::size_t{1}, std::size_t{3}, tile / 128, std::size_t{100},
                                     tile / 4 + 1, tile, tile * 3 / 2}) {
      for (std::size_t k = 0; k < scaled(8, is_one_of(element, type::f32, type::f64) ? 2 : 1);
           ++k) {
        const std::size_t count = 2 + random.below(scaled(8, 2) * tile / length);
        const flavour kind = k % 2 == 1 ? flavour::cancelling : random.pick(all_flavours);
        check_scan(ctx, random_scan(random, element, count, length, kind),
                   scan_anywhere(random, false, true));
      }
    }
  }
}

GPU_TEST("a scan of host memory carries its exact sums from chunk to chunk") {
  tv::context narrow{ctx.backend(), {.staging_bytes = 64 << 10}};
  generator random{1304};
  struct shape {
    std::size_t count;
    std::size_t length;
  };
  for (const type element : scanned_types) {
    for (const auto [count, length] : {shape{1, 7'001}, {3, 3'000}, {700, 9}, {260, 30}}) {
      for (std::size_t k = 0; k < scaled(8, 2); ++k) {
        scan_placement where = scan_anywhere(random, true, count > 1);
        (k % 2 == 0 ? where.x : where.y).memory = place::host;
        check_scan(narrow, random_scan(random, element, count, length, random.pick(all_flavours)),
                   where);
      }
    }
  }
  // Enough pinned memory to be streamed, though each of its rows is short.
  const layout pinned{place::pinned};
  check_scan(ctx, random_scan(random, type::f64, 1'400, 100, flavour::ordinary),
             {pinned, pinned, packing::rows, packing::rows});
}

BACKEND_TEST("a scan of ordinary data does without exact digits, and one of hard data does not") {
  generator random{1305};
  for (const type element : float_and_double) {
    const std::size_t n = 3 * scan_tile_size(element);
    const real whole = power_of_two(format_of(element).precision);
    numbers ties(n, 1);
    ties[0] = whole;
    numbers late = random.values(element, n);
    std::fill_n(late.begin(), n / 2, 0);
    numbers spoilt = random.values(element, n);
    spoilt[n / 3] = nan;
    const std::uint64_t before = ctx.second_passes();
    for (const numbers& x : {random.values(element, n), ties, late, numbers(n, -0.0L)}) {
      check_both_scans(ctx, element, x);
    }
    CHECK(ctx.second_passes() == before);
    check_both_scans(ctx, element, spoilt);
    CHECK(ctx.second_passes() <= before + 64);  // The batch that has the NaN, twice.

    keep_every_check();
    const std::uint64_t so_far = ctx.second_passes();
    check_both_scans(ctx, element, scan_data(random, element, n, flavour::cancelling));
    CHECK(ctx.second_passes() > so_far);

    // Every few terms, the prefix shrinks to a part that two doubles have lost.
    const numbers round{0x1p120L, 0x1p10L, 0x1p-100L, -0x1p120L, -0x1p10L};
    numbers hard(n);
    for (std::size_t i = 0; i < n; ++i) hard[i] = round[i % round.size()];
    const std::uint64_t before_hard = ctx.second_passes();
    check_both_scans(ctx, element, hard);
    // A GPU rounds the rest of a batch or tile from digits too, and cpu only the open output.
    CHECK(ctx.second_passes() >
          before_hard + (ctx.backend() == tv::impl::cpu ? n / round.size() : n));
  }
}

BACKEND_TEST("a scan of positive numbers of very different sizes rounds none from exact digits") {
  generator random{1307};
  for (const type element : float_and_double) {
    numbers probabilities = random.values(element, 2 * scan_tile_size(element));
    for (number& x : probabilities) {
      x = std::ldexp(std::abs(x.real()), -static_cast<int>(random.below(80)));
    }
    const std::uint64_t before = ctx.second_passes();
    check_both_scans(ctx, element, probabilities);
    check_scan(ctx, {element, true, {2, probabilities}},
               {.x_rows = packing::columns, .y_rows = packing::columns});
    CHECK(ctx.second_passes() == before);
  }
}

BACKEND_TEST("a scan refuses what it cannot write, and takes blocks that lie side by side") {
  std::vector<float> a(std::size_t{600} * 600, 1);
  std::vector<float> b(12, 5);
  const auto table = [](auto* first, int rows, int columns, int step, int stride = 1) {
    return tv::rows(tv::matrix_view{first, rows, columns, step, stride});
  };
  const auto refused = [&](const char* words, const auto& x, const auto& y) {
    check_refused(words, [&] { tv::inclusive_scan(ctx, x, y); });
  };
  const tv::view four{a.data(), 4};
  refused("inclusive_scan: x has 4 elements but y has 3", four, tv::view{b.data(), 3});
  refused("y overlaps x in part", four, tv::view{a.data() + 1, 4});
  refused("y overlaps x in part", four, tv::view{a.data() + 3, 4, -1});
  refused("its stride must not be 0", four, tv::view{b.data(), 4, 0});
  refused("y is a null pointer", four, tv::view<float>{nullptr, 4});
  const auto x = table(a.data(), 3, 4, 4);
  refused("x has 3 rows but y has 2", x, table(b.data(), 2, 4, 4));
  refused("a row of x has 4 elements but one of y has 3", x, table(b.data(), 3, 3, 3));
  refused("its rows must not overlap", x, table(b.data(), 3, 4, 3));
  refused("its rows must not overlap", x, table(b.data(), 3, 4, 0));
  refused("must not be const", x, table(std::as_const(b).data(), 3, 4, 4));
  refused("y overlaps x in part", x, table(a.data(), 3, 4, 1, 3));
  refused("y overlaps x in part", table(a.data(), 300, 300, 600), table(&a[299], 300, 300, 600));
  refused("not segments", tv::segments(four, std::vector{0, 1, 2, 4}), table(b.data(), 3, 4, 4));
  CHECK(std::ranges::count(a, 1) == std::ssize(a));
  CHECK(std::ranges::count(b, 5) == std::ssize(b));

  tv::exclusive_scan(ctx, table(a.data(), 300, 300, 600), table(&a[300], 300, 300, 600));
  CHECK(a[299 * 600 + 599] == 299);
  tv::inclusive_scan(ctx, table(a.data(), 3, 4, 0), table(b.data(), 3, 4, 4));
  CHECK(b == std::vector<float>{1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4});
}

TEST_SUITE_BEGIN("card");

GPU_TEST("columns of doubles that outnumber their exact totals are right on any data") {
  generator random{1308};
  for (const flavour kind : {flavour::ordinary, flavour::cancelling}) {
    check_scan(ctx, random_scan(random, type::f64, 100, 6'000, kind),
               {.x_rows = packing::columns, .y_rows = packing::columns, .in_place = true});
  }
}

GPU_TEST("a scan replays correctly as its data turns from easy to hard and back") {
  generator random{1306};
  for (const type element : {type::f32, type::f64, type::bf16}) {
    const std::size_t n = 5 * scan_tile_size(element) + 1;
    operand x{ctx, element, numbers(n)};
    const operand y = operand::blank(ctx, sum_type(element), n);
    const auto replay = gpu::capture(ctx.stream(), [&] {
      scan(ctx, false, x, y);
      scan(ctx, true, y, y);
    });
    for (const flavour kind :
         {flavour::ordinary, flavour::cancelling, flavour::special, flavour::ordinary}) {
      const numbers values = scan_data(random, element, n, kind);
      x.assign(values);
      replay();
      bool overflows = false;
      const numbers once = expected_scan(element, false, values, overflows);
      check_same(y.read(), expected_scan(sum_type(element), true, once, overflows), "a replay");
    }
  }
  constexpr std::size_t height = 3'000;
  operand table{ctx, type::f64, numbers(2 * height)};
  const auto columns = tv::columns(tv::matrix_view{table.as<double>().data(), height, 2});
  const auto replay =
      gpu::capture(ctx.stream(), [&] { tv::inclusive_scan(ctx, columns, columns); });
  const auto twice_each = [](const numbers& column) {
    numbers both;
    for (const number x : column) both.insert(both.end(), 2, x);
    return both;
  };
  for (const flavour kind : {flavour::ordinary, flavour::cancelling, flavour::ordinary}) {
    const numbers column = scan_data(random, type::f64, height, kind);
    table.assign(twice_each(column));
    replay();
    bool overflows = false;
    check_same(table.read(), twice_each(expected_scan(type::f64, false, column, overflows)),
               "a replay down columns");
  }
  std::vector<float> on_host(4);
  gpu::capture(ctx.stream(), [&] {
    check_refused("this call waits", [&] { tv::inclusive_scan(ctx, on_host, on_host); });
  });
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("huge, large card");

GPU_TEST("a scan passes 2^32 elements, also in a graph with memory of its own") {
  constexpr std::size_t half = (std::size_t{1} << 31) + 4'099;
  tv::vector<float> x{ctx, 2 * half};
  // Looks at a million outputs, to the last, of `count` rows of ones that are interleaved or not.
  const auto check_ones = [&](std::size_t count, bool interleaved) {
    constexpr std::size_t gap = 4'099;
    const std::size_t first = (x.size() - 1) % gap;
    std::vector<float> got(x.size() / gap + (x.size() % gap != 0 ? 1 : 0));
    tv::copy(ctx, tv::view{x.data() + first, got.size(), gap}, got);
    std::size_t wrong = 0;
    for (std::size_t k = 0, i = first; k < got.size(); ++k, i += gap) {
      wrong += got[k] != static_cast<float>((interleaved ? i / count : i % (x.size() / count)) + 1);
    }
    CHECK(wrong == 0);
  };
  const auto replay = gpu::capture(ctx.stream(), [&] {
    tv::fill(ctx, 1, x);
    tv::inclusive_scan(ctx, x, x);
  });
  replay();
  replay();
  check_ones(1, false);

  // The same sum of five elements, from terms that leave the last outputs to exact digits.
  const std::uint64_t before = ctx.second_passes();
  const std::vector<float> noise{0x1p127F, 0x1p70F, 5, -0x1p127F, -0x1p70F};
  tv::fill(ctx, 1, x);
  tv::copy(ctx, noise, tv::view{x.data() + x.size() - 5'000, noise.size()});
  tv::inclusive_scan(ctx, x, x);
  check_ones(1, false);
  CHECK(ctx.second_passes() > before);

  const auto two_rows = tv::rows(tv::matrix_view{x.data(), 2, half});
  const auto two_columns = tv::columns(tv::matrix_view{x.data(), half, 2});
  for (const auto* batch : {&two_rows, &two_columns}) {
    tv::fill(ctx, 1, x);
    tv::inclusive_scan(ctx, *batch, *batch);
    check_ones(2, batch == &two_columns);
  }
}

TEST_SUITE_END();

}  // namespace tests
