#pragma once

#include <mpi.h>

#include <string>

#include <twinvec/error.hpp>

namespace twinvec::detail {

/// Throws `error` unless MPI's function `name` succeeded. MPI returns a failure only where the
/// caller has set `MPI_ERRORS_RETURN`; by default it ends the job.
inline void check_mpi(int status, const char* name) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  const bool known = MPI_Error_string(status, text, &length) == MPI_SUCCESS;
  throw error{std::string{"twinvec: "} + name +
              " failed: " + (known ? text : "code " + std::to_string(status))};
}

[[noreturn]] inline void refuse_mpi(const char* function, const std::string& why) {
  throw invalid_argument{std::string{"twinvec::mpi::"} + function + ": " + why};
}

/// Outside its lifetime, nearly any call of MPI ends the process.
inline void require_mpi(const char* function) {
  int started = 0;
  int ended = 0;
  check_mpi(MPI_Initialized(&started), "MPI_Initialized");
  check_mpi(MPI_Finalized(&ended), "MPI_Finalized");
  if (started == 0) refuse_mpi(function, "call MPI_Init first");
  if (ended != 0) refuse_mpi(function, "MPI_Finalize has been called");
}

}  // namespace twinvec::detail
