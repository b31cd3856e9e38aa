#pragma once

#include <string>

#include <twinvec/mpi.hpp>

namespace twinvec::detail {

/// What one rank tells the others when a call goes wrong. Making one allocates nothing, since the
/// trouble may be that memory has run out. Long text is cut short.
struct report {
  enum class error_type { other, invalid_argument, unavailable, out_of_memory, overflow, device };

  error_type type = error_type::other;
  char text[508] = "";

  /// The exception that is being handled, as an error of mpi::`function`.
  static report of_current_exception(const char* function);

  /// For example "variance of double (ddof 1, exact)".
  static report of_call(const collective_call& call, accuracy mode);

  /// Throws the error, with `suffix` after its text.
  [[noreturn]] void raise(const std::string& suffix) const;
};

}  // namespace twinvec::detail
