// Runs the threads of one block. Each goes on until it ends or has to wait, and the next is drawn
// at random, so a kernel that lacks a barrier reads what has not been written yet.

#include "block.hpp"

#include <array>
#include <bit>
#include <random>
#include <vector>

#include "device.hpp"
#include "fiber.hpp"

namespace host_gpu {
namespace {

struct thread_state {
  fiber* stack = nullptr;  ///< Null before the thread starts and after it ends.
  unsigned mask = 0;       ///< Of the shuffle it waits in, else 0.
  unsigned source = 0;
  std::uint64_t given = 0;
  std::uint64_t received = 0;
};

/// Thrown through a waiting thread of a failed block, to get its stack back.
struct abandoned {};

class scheduler {
 public:
  /// Never destroyed, like its fibers.
  static scheduler& instance() {
    static auto* const one = new scheduler;
    return *one;
  }

  std::string run(thread_body body) {
    body_ = body;
    failure_.clear();
    at_barrier_ = 0;
    in_shuffle_.fill(0);
    release_all();
    while (!ready_.empty() && failure_.empty()) resume(draw());
    for (unsigned thread = 0; thread < blockDim.x; ++thread) {
      if (threads_[thread].stack == nullptr) continue;
      if (failure_.empty()) failure_ = describe_deadlock(thread);
      resume(thread);
      threads_[thread].mask = 0;
    }
    return failure_;
  }

  void barrier(unsigned line) {
    if (at_barrier_ > 0 && line != barrier_line_) {
      give_up("threads wait at different barriers, on lines " + std::to_string(barrier_line_) +
              " and " + std::to_string(line));
    }
    barrier_line_ = line;
    if (++at_barrier_ == blockDim.x) {
      at_barrier_ = 0;
      release_all();
    }
    wait();
  }

  std::uint64_t shuffle(unsigned mask, std::uint64_t bits, unsigned source) {
    const unsigned warp = threadIdx.x / warp_size;
    const unsigned lane_bit = 1U << threadIdx.x % warp_size;
    if ((mask & lane_bit) == 0) give_up("bad mask: it leaves out the lane that calls");
    if (warp * warp_size + std::bit_width(mask) > blockDim.x) {
      give_up("bad mask: it names lanes past the end of the block");
    }
    thread_state& me = threads_[threadIdx.x];
    me.mask = mask;
    me.source = source;
    me.given = bits;
    in_shuffle_[warp] |= lane_bit;
    if ((in_shuffle_[warp] & mask) == mask) exchange(warp, mask);
    wait();
    return me.received;
  }

 private:
  void exchange(unsigned warp, unsigned mask) {
    constexpr std::uint64_t undefined = 0x0101010101010101U * poison;
    const unsigned first = warp * warp_size;
    for (unsigned lanes = mask; lanes != 0; lanes &= lanes - 1) {
      const unsigned thread = first + std::countr_zero(lanes);
      thread_state& lane = threads_[thread];
      if (lane.mask != mask) give_up("bad mask: the lanes it names do not all pass the same one");
      const bool takes_part = (mask >> lane.source & 1U) != 0;
      lane.received = takes_part ? threads_[first + lane.source].given : undefined;
      lane.mask = 0;
      ready_.push_back(thread);
    }
    in_shuffle_[warp] &= ~mask;
  }

  void release_all() {
    ready_.resize(blockDim.x);
    for (unsigned thread = 0; thread < blockDim.x; ++thread) ready_[thread] = thread;
  }

  unsigned draw() {
    std::swap(ready_[random_() * ready_.size() / (std::minstd_rand::max() + 1)], ready_.back());
    const unsigned thread = ready_.back();
    ready_.pop_back();
    return thread;
  }

  void resume(unsigned thread) {
    fiber*& stack = threads_[thread].stack;
    if (stack == nullptr) {
      if (idle_.empty()) idle_.push_back(new fiber{[] { instance().run_thread(); }, fibers_++});
      stack = idle_.back();
      idle_.pop_back();
    }
    threadIdx.x = thread;
    stack->resume();
  }

  void run_thread() {
    try {
      body_.run(body_.closure);
    } catch (const abandoned&) {  // NOLINT(bugprone-empty-catch): `failure_` has the cause.
    }
    idle_.push_back(std::exchange(threads_[threadIdx.x].stack, nullptr));
    idle_.back()->pause();
  }

  void wait() {
    threads_[threadIdx.x].stack->pause();
    if (!failure_.empty()) throw abandoned{};
  }

  [[noreturn]] void give_up(const std::string& cause) {
    failure_ = cause + " (thread " + std::to_string(threadIdx.x) + ")";
    threads_[threadIdx.x].mask = 0;
    throw abandoned{};
  }

  [[nodiscard]] std::string describe_deadlock(unsigned thread) const {
    const std::string place = threads_[thread].mask != 0
                                  ? "in a shuffle"
                                  : "at the barrier on line " + std::to_string(barrier_line_);
    return "deadlock: thread " + std::to_string(thread) + " waits " + place +
           " for threads that never come";
  }

  thread_body body_{};
  std::string failure_;
  std::array<thread_state, most_threads_per_block> threads_;
  std::array<unsigned, most_threads_per_block / warp_size> in_shuffle_{};
  unsigned at_barrier_ = 0;
  unsigned barrier_line_ = 0;
  std::vector<unsigned> ready_;
  std::vector<fiber*> idle_;
  std::size_t fibers_ = 0;
  std::minstd_rand random_{1};
};

}  // namespace

std::string run_block(thread_body body) { return scheduler::instance().run(body); }

void barrier(unsigned line) { scheduler::instance().barrier(line); }

std::uint64_t shuffle_bits(unsigned mask, std::uint64_t bits, unsigned source) {
  return scheduler::instance().shuffle(mask, bits, source);
}

}  // namespace host_gpu
