// transform.hpp from plain C++, compiled with flags that would ruin a sum that was added here.

#include <twinvec/transform.hpp>

#include <doctest/doctest.h>

#include <bit>
#include <cstdint>
#include <limits>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include <twinvec/twinvec.hpp>

namespace tv = twinvec;

namespace {

/// Around a block's length, and long enough for several threads with several pieces each.
constexpr int lengths[] = {0, 1, 2047, 2049, 100'003, 1'600'001};
constexpr auto same = [](auto x) { return x; };

tv::context three_threads() { return tv::context{tv::impl::cpu, {.cpu_threads = 3}}; }

// With -ffast-math, only bits compare reliably.
std::uint32_t bits(float x) { return std::bit_cast<std::uint32_t>(x); }
std::uint64_t bits(double x) { return std::bit_cast<std::uint64_t>(x); }

std::vector<int> counting(int size) {
  std::vector<int> values(size);
  for (int i = 0; i < size; ++i) values[i] = i;
  return values;
}

/// Checks the sum of `terms`, each in a block of its own among zeros, returned and stored.
template <class T, class R>
void check_spread_sum(const std::vector<T>& terms, R expected) {
  constexpr std::size_t gap = 40'009;
  tv::context ctx = three_threads();
  std::vector<T> x(terms.size() * gap);
  for (std::size_t k = 0; k < terms.size(); ++k) x[k * gap] = terms[k];
  std::vector<R> results{7, 7, 7};
  tv::transform_sum_into(ctx, same, tv::view{&results[1], 1}, x);
  CHECK(bits(tv::transform_sum<R>(ctx, same, x)) == bits(expected));
  CHECK(bits(results[1]) == bits(expected));
  CHECK((results[0] == 7 && results[2] == 7));
}

float negated(float x) { return -x; }

}  // namespace

TEST_CASE("a host function writes its elements and no others, at any stride") {
  tv::context ctx = three_threads();
  for (const int n : lengths) {
    const std::vector<int> x = counting(n + 1);
    const std::int64_t offset = 5;
    std::vector<std::int64_t> out(2 * n + 1, -77);
    std::vector<std::int64_t> expected = out;
    for (int i = 0; i < n; ++i) expected[1 + 2 * i] = std::int64_t{i} * (n - i) + offset;
    tv::transform(
        ctx, [](std::int64_t a, int b, std::int64_t c) { return a * b + c; },
        tv::view{out.data() + 1, n, 2}, tv::view{x.data(), n}, tv::view{&x.back(), n, -1},
        tv::view{&offset, n, 0});
    CAPTURE(n);
    CHECK(out == expected);
  }
}

TEST_CASE("a host function may work in place, take structs, take nothing, or be a plain function") {
  tv::context ctx = three_threads();
  tv::vector<float> x{ctx, {1, 2, 3}};
  tv::transform(ctx, negated, x, x);
  CHECK(x.to_host() == std::vector<float>{-1, -2, -3});
  CHECK(tv::transform_sum(ctx, &negated, x) == 6);

  struct pair {
    std::uint8_t weight;
    double value;
  };
  const pair pairs[] = {{2, 0.5}, {3, 8}, {0, 1}};
  const auto weighed = [](const pair& p) { return p.weight * p.value; };
  tv::transform(ctx, weighed, x, pairs);
  CHECK(x.to_host() == std::vector<float>{1, 24, 0});
  CHECK(tv::transform_sum<double>(ctx, weighed, pairs) == 25);

  tv::transform(ctx, [] { return 4; }, x);
  CHECK(x.to_host() == std::vector<float>{4, 4, 4});
}

TEST_CASE_TEMPLATE("a host function's sum has the bits of the sum of its values", T, float,
                   double) {
  tv::context ctx = three_threads();
  std::mt19937 random{1};
  for (const int n : lengths) {
    std::vector<T> x(n);
    for (T& value : x) value = static_cast<T>(static_cast<int>(random())) / (1 << random() % 30);
    const auto twice = [](T value) { return value + value; };
    CAPTURE(n);
    CHECK(bits(tv::transform_sum(ctx, twice, x)) == bits(2 * tv::sum(ctx, x)));
    CHECK(bits(tv::transform_sum<double>(ctx, twice, x)) == bits(2 * tv::sum<double>(ctx, x)));
  }
}

TEST_CASE("a host function's sum is rounded once, whatever the terms") {
  constexpr float most = std::numeric_limits<float>::max();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  check_spread_sum<float>({1, 0x1p-24F}, 1.0F);
  check_spread_sum<float>({1, 0x1p-24F, 0x1p-100F}, 1 + 0x1p-23F);
  check_spread_sum<float>({1, 0x1p-53F, 0x1p-140F}, 1 + 0x1p-52);
  check_spread_sum<float>({0x1p100F, 1, 0x1p-149F, -1, -0x1p100F}, 0x1p-149F);
  check_spread_sum<float>({0x1p-149F, 0x1p-148F}, 0x3p-149);
  check_spread_sum<float>({most, most, -most}, most);
  check_spread_sum<float>({most, most}, infinity);
  check_spread_sum<float>({1, -infinity}, -infinity);
  check_spread_sum<double>({0x1p1023, 0x1p1023, 0x1p-1074, -0x1p1023, -0x1p1023}, 0x1p-1074);

  tv::context ctx = three_threads();
  const float nan = tv::transform_sum(ctx, same, std::vector{infinity, -infinity});
  CHECK((bits(nan) & 0x7fffffff) > bits(infinity));
  CHECK(bits(tv::transform_sum(ctx, same, std::vector<float>{})) == 0);
  CHECK(ctx.second_passes() == 0);
  const std::vector wide{1e300, 1e200, 1e100, 1e50, 3.0, -1e300, -1e200, -1e100, -1e50};
  CHECK(tv::transform_sum(ctx, same, wide) == 3);
  CHECK(ctx.second_passes() == 1);
}

TEST_CASE("the caller gets the exception of the first element that throws, and ctx works on") {
  tv::context ctx = three_threads();
  const std::vector<int> x = counting(1'600'001);
  std::vector<float> out(x.size());
  const auto picky = [](int i) {
    if (i >= 500'000) throw std::range_error{std::to_string(i)};
    return 1.0F;
  };
  float result = 7;
  CHECK_THROWS_WITH_AS(tv::transform(ctx, picky, out, x), "500000", std::range_error);
  CHECK_THROWS_WITH_AS(tv::transform_sum_into(ctx, picky, tv::view{&result, 1}, x), "500000",
                       std::range_error);
  CHECK(result == 7);
  CHECK(tv::transform_sum(ctx, picky, tv::view{x.data(), 500'000}) == 500'000);
}

TEST_CASE("operands that do not fit together are refused before a host function is called") {
  tv::context ctx = three_threads();
  tv::vector<float> x{ctx, 8};
  int calls = 0;
  const auto f = [&calls](float, float) { return static_cast<float>(++calls); };
  CHECK_THROWS_WITH_AS(tv::transform(ctx, f, x, x, x.subview(0, 7)),
                       "twinvec::transform: in[0] has 8 elements but in[1] has 7",
                       tv::invalid_argument);
  CHECK_THROWS_WITH_AS(tv::transform(ctx, f, x.subview(0, 7), x.subview(1, 7), x.subview(0, 7)),
                       doctest::Contains("out overlaps in[0] in part"), tv::invalid_argument);
  CHECK_THROWS_WITH_AS(tv::transform_sum_into(ctx, f, x.subview(0, 1), x, x),
                       doctest::Contains("result overlaps in[0]"), tv::invalid_argument);
  CHECK(calls == 0);
}

int main(int argc, char** argv) { return doctest::Context{argc, argv}.run(); }
