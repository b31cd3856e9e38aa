#pragma once

#include <functional>
#include <source_location>
#include <string>
#include <string_view>

#include <twinvec/error.hpp>

#include "suite.hpp"

namespace tests {

/// Checks that `call` throws `invalid_argument` with one line that holds `words`.
inline void check_refused(std::string_view words, const std::function<void()>& call,
                          std::source_location where = std::source_location::current()) {
  INFO("the call on line ", where.line());
  try {
    call();
    FAIL_CHECK("it was not refused");
  } catch (const tv::invalid_argument& error) {
    const std::string message = error.what();
    CHECK_MESSAGE(message.find(words) != std::string::npos, message);
    CHECK_MESSAGE(message.find('\n') == std::string::npos, message);
  }
}

}  // namespace tests
