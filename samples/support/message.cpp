#include "message.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace sample {
namespace {

template <class T>
std::string shortest(T value) {
  if (std::isnan(value)) return "nan";  // A NaN's sign differs between back ends and means nothing.
  const bool plain = value == 0 || (std::abs(value) >= T(1e-4) && std::abs(value) < T(1e16));
  std::array<char, 48> digits{};
  const auto written =
      std::to_chars(digits.data(), digits.data() + digits.size(), value,
                    plain ? std::chars_format::fixed : std::chars_format::scientific);
  return {digits.data(), written.ptr};
}

}  // namespace

std::string to_text(float value) { return shortest(value); }
std::string to_text(double value) { return shortest(value); }

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 40;
  constexpr std::string_view hex = "0123456789abcdef";
  std::string shown = "'";
  for (const char c : text.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(c);
    shown += byte >= ' ' && byte <= '~' ? join(c) : join("\\x", hex[byte / 16], hex[byte % 16]);
  }
  return shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace sample
