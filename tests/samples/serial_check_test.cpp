#include "support/serial_check.hpp"

#include <cmath>

#include "harness.hpp"

namespace {

constexpr auto exact = twinvec::accuracy::exact;
constexpr auto fast = twinvec::accuracy::fast;
constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

sample::allowed_results sum_of(const std::vector<double>& terms, twinvec::accuracy mode) {
  sample::serial_sum serial;
  for (const double term : terms) serial.add(term);
  return serial.allowed<double>(mode);
}

}  // namespace

TEST_CASE("the check of an exact sum takes the nearest value and neither neighbour") {
  const sample::allowed_results allowed = sum_of({1e15, 0.1, 0.2, -1e15, 0.4}, exact);
  CHECK(allowed.contains(0.7000000000000001));
  CHECK(!allowed.contains(std::nextafter(0.7000000000000001, 0.0)));
  CHECK(!allowed.contains(std::nextafter(0.7000000000000001, 1.0)));
  CHECK(sum_of({1e300, 1e150, 1, -1e300, -1e150}, exact).contains(1.0));
}

TEST_CASE("the check of a fast sum takes a plain loop's result, but not a missing term") {
  const sample::allowed_results allowed = sum_of({0x1p53, 1, 1, 1000}, fast);
  CHECK(allowed.contains(0x1p53 + 1000));
  CHECK(!allowed.contains(0x1p53));
}

TEST_CASE("NaN and infinity pass the check only where they are right") {
  for (const twinvec::accuracy mode : {exact, fast}) {
    CHECK(!sum_of({1, 2}, mode).contains(not_a_number));
    CHECK(!sum_of({1, 2}, mode).contains(inf));
    CHECK(sum_of({1, inf}, mode).contains(inf));
    CHECK(!sum_of({1, inf}, mode).contains(-inf));
    CHECK(!sum_of({1, inf}, mode).contains(not_a_number));
    CHECK(!sum_of({1, inf}, mode).contains(1.0));
    CHECK(sum_of({-inf, inf}, mode).contains(not_a_number));
    CHECK(!sum_of({not_a_number, inf}, mode).contains(inf));
    CHECK(sum_of({1e308, 1e308}, mode).contains(inf));
    CHECK(!sum_of({1e308, 1e308}, mode).contains(not_a_number));
  }
  CHECK(!sum_of({1e308, 1e308, -1e308}, exact).contains(inf));
  CHECK(sum_of({1e308, 1e308, -1e308}, fast).contains(inf));
  harness::check_contains(
      harness::error_of([] { sample::check("sum", not_a_number, sum_of({1, 2}, exact)); }),
      "check failed: the sum is nan but a serial loop gives 3");
  harness::check_contains(harness::error_of([] {
                            sample::check_each<double>({1, not_a_number}, [](auto) { return 1.0; });
                          }),
                          "check failed: element 1 is nan");
}

TEST_CASE("the check of a standard deviation is tight, even with a poor mean") {
  sample::serial_stddev serial{1e15 + 2.5};
  for (const double x : {1e15 + 1, 1e15 + 3, 1e15 + 2}) serial.add(x);
  CHECK(serial.allowed().contains(1.0));
  CHECK(!serial.allowed().contains(std::nextafter(1.0, 0.0)));
  CHECK(!serial.allowed().contains(not_a_number));
}
