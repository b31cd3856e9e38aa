#include <cstring>

#include <twinvec/mpi.hpp>

#include "status.hpp"

namespace twinvec::mpi {

namespace {

using detail::check_mpi;

/// It has no destructor, which would run after MPI has gone.
struct handles {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op op = MPI_OP_NULL;
};

/// Works on copies, since MPI does not promise to align its own buffers.
void add_sums(void* in, void* in_out, int* count, MPI_Datatype*) {
  for (std::size_t k = 0; k < static_cast<std::size_t>(*count); ++k) {
    char* const target = static_cast<char*>(in_out) + k * sizeof(exact_sum);
    exact_sum term;
    exact_sum total;
    std::memcpy(&term, static_cast<const char*>(in) + k * sizeof term, sizeof term);
    std::memcpy(&total, target, sizeof total);
    total += term;
    std::memcpy(target, &total, sizeof total);
  }
}

int free_handles(MPI_Comm, int, void* attribute, void*) {
  auto& made = *static_cast<handles*>(attribute);
  const int op_status = made.op == MPI_OP_NULL ? MPI_SUCCESS : MPI_Op_free(&made.op);
  const int type_status = made.type == MPI_DATATYPE_NULL ? MPI_SUCCESS : MPI_Type_free(&made.type);
  return op_status != MPI_SUCCESS ? op_status : type_status;
}

const handles& make_handles() {
  static handles made;
  constexpr int words = sizeof(exact_sum) / sizeof(std::int64_t);
  try {
    check_mpi(MPI_Type_contiguous(words, MPI_INT64_T, &made.type), "MPI_Type_contiguous");
    check_mpi(MPI_Type_commit(&made.type), "MPI_Type_commit");
    check_mpi(MPI_Op_create(add_sums, /*commute=*/1, &made.op), "MPI_Op_create");
    // The first thing that MPI_Finalize does is to delete the attributes of MPI_COMM_SELF.
    int key = MPI_KEYVAL_INVALID;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_handles, &key, nullptr),
              "MPI_Comm_create_keyval");
    check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, key, &made), "MPI_Comm_set_attr");
    check_mpi(MPI_Comm_free_keyval(&key), "MPI_Comm_free_keyval");
  } catch (...) {
    free_handles(MPI_COMM_SELF, MPI_KEYVAL_INVALID, &made, nullptr);
    throw;
  }
  return made;
}

const handles& shared_handles(const char* function) {
  detail::require_mpi(function);
  static const handles& made = make_handles();
  return made;
}

}  // namespace

MPI_Datatype exact_sum_type() { return shared_handles("exact_sum_type").type; }
MPI_Op exact_sum_op() { return shared_handles("exact_sum_op").op; }

}  // namespace twinvec::mpi
