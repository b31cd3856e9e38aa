#pragma once
// The frame around a sample that runs on several ranks. The samples leave MPI's error handler as it
// is, so a failed call of MPI ends the job, and there is no status to look at.

#include <mpi.h>

#include "../support/command_line.hpp"

namespace sample::world {

int rank();
int size();

/// `command_line::run` between MPI_Init and MPI_Finalize. Only rank 0's stdout is kept. A rank that
/// fails gives its reason and ends the job, so that none is left waiting.
int run(command_line& flags, int argc, char** argv, const command_line::body& for_f32,
        const command_line::body& for_f64);

/// `op` over every rank's value.
template <class T>
T combine(T value, MPI_Datatype type, MPI_Op op = MPI_SUM) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, type, op, MPI_COMM_WORLD);
  return value;
}

}  // namespace sample::world
