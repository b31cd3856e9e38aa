#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace sample {

/// The shortest decimal text that reads back as the same value.
std::string to_text(float value);
std::string to_text(double value);

/// Somebody's text made fit for a one-line message: quoted, cut short, control bytes escaped.
std::string in_quotes(std::string_view text);

/// Strings, characters and numbers, one after another.
template <class... Parts>
std::string join(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_floating_point_v<Part>) {
      text += to_text(part);
    } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

/// Ends the sample: `command_line::run` prints the reason as one line and returns non-zero.
template <class... Parts>
[[noreturn]] void fail(const Parts&... reason) {
  throw std::runtime_error{join(reason...)};
}

/// T as --type spells it.
template <class T>
inline constexpr const char* type_name = std::is_same_v<T, float> ? "f32" : "f64";

}  // namespace sample
