#include "numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <type_traits>

#include "suite.hpp"

namespace tests {
namespace {

bool same_part(real a, real b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) && std::isnan(b);
  return a == b && std::signbit(a) == std::signbit(b);
}

std::string part_text(real value) {
  char text[64];
  const auto narrow = static_cast<double>(value);
  if (same_part(narrow, value)) {
    std::snprintf(text, sizeof text, "%a", narrow);
  } else {
    std::snprintf(text, sizeof text, "%La", value);
  }
  return text;
}

}  // namespace

const format& format_of(type element) {
  static constexpr format formats[] = {
      {"float", 4, 24, -149, 128},
      {"double", 8, 53, -1074, 1024},
      {"complex<float>", 8, 24, -149, 128},
      {"complex<double>", 16, 53, -1074, 1024},
      {"half", 2, 11, -24, 16},
      {"bfloat16", 2, 8, -133, 128},
      {"int32", 4, 31, 0, 31},
      {"int64", 8, 63, 0, 63},
  };
  return formats[static_cast<int>(element)];
}

std::string name_of(type element) { return format_of(element).name; }

void store(type element, number value, void* target) {
  with_type(element, [&]<class T>(T stored) {
    if constexpr (std::is_arithmetic_v<T>) {
      stored = static_cast<T>(value.real());
    } else if constexpr (sizeof(T) == 2) {
      stored = T{static_cast<double>(value.real())};
    } else {
      stored = static_cast<T>(value);
    }
    std::memcpy(target, &stored, sizeof stored);
  });
}

number load(type element, const void* source) {
  number value;
  with_type(element, [&]<class T>(T stored) {
    std::memcpy(&stored, source, sizeof stored);
    if constexpr (sizeof(T) == 2) {
      value = static_cast<float>(stored);
    } else {
      value = number(stored);
    }
  });
  return value;
}

number representable(type element, number value) {
  std::byte bytes[16];
  store(element, value, bytes);
  return load(element, bytes);
}

real power_of_two(int exponent) { return std::ldexp(real{1}, exponent); }

bool same_bits(number a, number b) {
  return same_part(a.real(), b.real()) && same_part(a.imag(), b.imag());
}

std::string to_text(number value) {
  if (same_part(value.imag(), 0)) return part_text(value.real());
  return "(" + part_text(value.real()) + ", " + part_text(value.imag()) + ")";
}

std::string to_text(const numbers& values) {
  constexpr std::size_t shown = 12;
  std::string text = std::to_string(values.size()) + " values {";
  for (std::size_t i = 0; i < std::min(values.size(), shown); ++i) {
    text += (i == 0 ? "" : " ") + to_text(values[i]);
  }
  return text + (values.size() > shown ? " ...}" : "}");
}

void check_same(const numbers& got, const numbers& expected, const std::string& what) {
  REQUIRE(got.size() == expected.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (same_bits(got[i], expected[i])) continue;
    report_mismatch("got " + to_text(got[i]) + " for " + to_text(expected[i]) + " at index " +
                    std::to_string(i) + " of " + what);
    return;
  }
}

}  // namespace tests
