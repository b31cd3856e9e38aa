#include "support/npy.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "harness.hpp"

using harness::bytes_of;
using harness::npy;

namespace {

sample::npy_array open(const std::string& bytes) {
  return sample::npy_array{sample::input_file{harness::write_file("x.npy", bytes)}};
}

template <class T = double>
std::vector<T> read(const std::string& bytes) {
  const sample::npy_array array = open(bytes);
  std::vector<T> values(array.size());
  array.convert<T>(0, values);
  return values;
}

std::string edited(std::string bytes, const std::string& from, const std::string& to) {
  return bytes.replace(bytes.find(from), to.size(), to);
}

const std::string three = bytes_of<double>({1, -2, 100});

}  // namespace

TEST_CASE(".npy files read the same in every version, dtype and byte order") {
  const std::vector<std::pair<std::string, std::string>> dtypes{
      {"f2", bytes_of<std::uint16_t>({0x3C00, 0xC000, 0x5640})},
      {"f4", bytes_of<float>({1, -2, 100})},
      {"f8", three},
      {"i1", bytes_of<std::int8_t>({1, -2, 100})},
      {"i2", bytes_of<std::int16_t>({1, -2, 100})},
      {"i4", bytes_of<std::int32_t>({1, -2, 100})},
      {"i8", bytes_of<std::int64_t>({1, -2, 100})},
  };
  for (const auto& each : dtypes) {
    INFO(each.first);
    for (const int version : {1, 2, 3}) {
      CHECK(read(npy('<' + each.first, "(3,)", each.second, version)) ==
            std::vector<double>{1, -2, 100});
    }
    const std::string backwards{each.second.rbegin(), each.second.rend()};
    CHECK(read<float>(npy('>' + each.first, "(3,)", backwards)) == std::vector<float>{100, -2, 1});
  }
  CHECK(read(npy("|u1", "(1,)", "\xFF"))[0] == 255);
  CHECK(read(npy("<u2", "(1,)", "\xFF\xFF"))[0] == 65535);
  CHECK(read(npy("<u4", "(1,)", "\xFF\xFF\xFF\xFF"))[0] == 4294967295);
  CHECK(read(npy("<u8", "(1,)", bytes_of<std::uint64_t>({1ULL << 63})))[0] == 0x1p63);
}

TEST_CASE("a row, a column, a scalar and an empty array are vectors") {
  for (const char* shape : {"(3, 1)", "(1, 3)", "(1, 3, 1)", "(3L,)"}) {
    CHECK(open(npy("<f8", shape, three)).size() == 3);
  }
  CHECK(open(edited(npy("<f8", "(3, 1)", three), "False", "True ")).size() == 3);
  CHECK(open(npy("<f8", "()", three.substr(0, 8))).size() == 1);
  CHECK(open(npy("<f8", "(0,)", "")).size() == 0);
}

TEST_CASE("elements are used in place only if they need no converting") {
  const sample::npy_array array = open(npy("<f8", "(3,)", three));
  REQUIRE(array.in_place<double>() != nullptr);
  CHECK(array.in_place<double>()[2] == 100);
  CHECK(array.in_place<float>() == nullptr);
  CHECK(open(npy(">f8", "(3,)", three)).in_place<double>() == nullptr);
  CHECK(open(npy("<i8", "(3,)", three)).in_place<double>() == nullptr);

  // Byte 8 is the length of the header, which loses one blank of its padding.
  std::string misaligned = npy("<f8", "(3,)", three);
  --misaligned[8];
  misaligned.erase(100, 1);
  CHECK(open(misaligned).in_place<double>() == nullptr);
  CHECK(read(misaligned) == std::vector<double>{1, -2, 100});
}

TEST_CASE("a .npy file that is cut short anywhere is refused") {
  const std::string whole = npy("<f8", "(3,)", three);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    harness::check_contains(harness::error_of([&] { open(whole.substr(0, size)); }),
                            "x.npy: the .npy file is truncated");
  }
}

TEST_CASE("a .npy file that is no vector of real numbers is refused with the cause") {
  const std::string good = npy("<f8", "(3,)", three);
  const std::vector<std::pair<std::string, std::string>> cases{
      {npy("<f4", "(2, 3)", three), "a table (2 x 3)"},
      {npy("<f8", "(2,)", three), "8 bytes follow"},
      {npy("<f8", "(2305843009213693955,)", three), "truncated"},  // Its bytes wrap round to 24.
      {npy("<f8", "(-3,)", three), "malformed"},
      {npy("<f8", "(3", three), "malformed"},
      {npy("<c8", "(3,)", three), "dtype '<c8'"},
      {npy("|O", "(3,)", three), "dtype '|O'"},
      {npy("", "(3,)", three), "dtype ''"},
      {npy("=f8", "(3,)", three), "byte order"},
      {npy("<f8", "(3,)", three, 4), "version 4.0"},
      {edited(good, "'<f8'", "[('a'"), "records"},
      {edited(good, "shape", "descr"), "repeated key"},
      {edited(good, "'shape'", std::string(14, ' ')), "lacks"},
      {"1\n2\n3\n", "not a .npy file"},
      {npy("<i8", "(1,)", bytes_of<std::int64_t>({(1LL << 53) + 1})), "cannot hold exactly"},
  };
  for (const auto& each : cases) {
    harness::check_contains(harness::error_of([&] { read(each.first); }), each.second);
  }
  const std::string huge = npy("<f8", "(2,)", bytes_of<double>({1, 1e300}));
  harness::check_contains(harness::error_of([&] { read<float>(huge); }),
                          "element 1 is 1e+300, which is beyond the range of f32");
}
