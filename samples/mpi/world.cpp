#include "world.hpp"

#include <cstdio>

namespace sample::world {

int rank() {
  int number = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  return number;
}

int size() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

int run(command_line& flags, int argc, char** argv, const command_line::body& for_f32,
        const command_line::body& for_f64) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (rank() != 0 && std::freopen("/dev/null", "w", stdout) == nullptr) {
    MPI_Abort(MPI_COMM_WORLD, 1);
  }

  // Rank 0 reads the flags first, so that --help or a bad flag is answered once.
  bool started = false;
  const auto tell_others = [&] { MPI_Bcast(&started, 1, MPI_CXX_BOOL, 0, MPI_COMM_WORLD); };
  int status = 0;
  if (rank() == 0) {
    status = flags.run(argc, argv, [&](const settings& chosen) {
      started = true;
      tell_others();
      (chosen.type == real::f32 ? for_f32 : for_f64)(chosen);
    });
    if (!started) tell_others();
  } else {
    tell_others();
    if (started) status = flags.run(argc, argv, for_f32, for_f64);
  }

  if (started && status != 0) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Barrier(MPI_COMM_WORLD);  // So that an abort finds no rank halfway through MPI_Finalize.
  MPI_Finalize();
  return status;
}

}  // namespace sample::world
