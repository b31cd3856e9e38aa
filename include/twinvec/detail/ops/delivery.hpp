#pragma once
// What the one thread that holds a reduction's total does with it.

#include <cstddef>
#include <cstring>

#include "exact_finish.hpp"
#include "goal.hpp"

namespace twinvec::detail {

/// The words, in a context's workspace, through which the kernels of a call talk to each other.
struct control {
  unsigned ticket;     ///< Counts those that have finished; zero between kernels.
  unsigned claimed;    ///< Counts the shares of work that were taken; zero between kernels.
  unsigned undecided;  ///< A bit for each result that the first pass left open.
  unsigned long long second_passes;
};

/// Host memory that a GPU can write and the host polls. Each 8-byte word carries 4 bytes of the
/// message beside the message's number, so no fence has to order the data before a flag.
struct mailbox {
  static constexpr std::size_t word_count = 2 * sizeof(fixed_point) / sizeof(std::uint32_t);
  /// The most totals, one after another, that a first pass may leave for the host to merge.
  static constexpr std::int64_t most_totals = 16;

  volatile std::uint64_t* words = nullptr;
  std::uint32_t number = 0;

  /// Writes words first, first + step, and so on, so that threads can share the work.
  TWINVEC_HOST_DEVICE void post(const void* message, int bytes, int first = 0, int step = 1) const {
    for (int k = first; 4 * k < bytes; k += step) {
      std::uint32_t payload = 0;
      const void* source = static_cast<const char*>(message) + sizeof payload * k;
      memcpy(&payload, __builtin_assume_aligned(source, sizeof payload), sizeof payload);
      words[k] = std::uint64_t{number} << 32 | payload;
    }
  }
};

/// With a mailbox, the total goes to the waiting host; without, it is finished where it is.
struct delivery {
  goal aim;
  mailbox box;
  control* status = nullptr;
  volatile unsigned* overflowed = nullptr;
  /// For a second pass: run only if one of these results is undecided; 0 runs always.
  unsigned gate = 0;

  [[nodiscard]] TWINVEC_HOST_DEVICE bool is_needed() const {
    return gate == 0 || (status->undecided & gate) != 0;
  }

  /// Several threads may call this and `deliver_exact` together, as `thread` of `threads`.
  template <class Accumulator>
  TWINVEC_HOST_DEVICE void deliver(const Accumulator& total, int thread = 0,
                                   int threads = 1) const {
    if (box.words != nullptr) return box.post(&total, sizeof total, thread, threads);
    if (thread != 0) return;
    const unsigned failed = total.finish(aim);
    if constexpr (Accumulator::has_second_pass) {
      status->undecided = failed;
    } else if (failed != 0) {
      *overflowed = 1;
    }
  }

  TWINVEC_HOST_DEVICE void deliver_exact(fixed_point* totals, int count, int thread = 0,
                                         int threads = 1) const {
    if (box.words != nullptr) {
      box.post(totals, count * static_cast<int>(sizeof(fixed_point)), thread, threads);
    } else if (thread == 0) {
      finish_exact(aim, totals);
      if (gate != 0) ++status->second_passes;
    }
  }
};

}  // namespace twinvec::detail
