#pragma once
// Every rank runs every case, and makes the same data. So the cases use CHECK and never REQUIRE: a
// rank that left a case alone would leave the others waiting.

#include <doctest/doctest.h>

#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <twinvec/mpi.hpp>
#include <twinvec/vector.hpp>
#include <vector>

namespace tv = twinvec;

namespace tests {

int rank();
int ranks();

/// This rank's back end, and where it keeps its operands.
struct placement {
  tv::context& ctx;
  bool on_host;
};

/// Calls `body` on cpu; or with --gpu on raw, on thrust, and on mixes of back ends and memories.
void for_each_placement(const std::function<void(const placement&)>& body);

/// A cpu context, for what one process gets.
tv::context& alone();

/// This rank's elements of a whole vector.
struct part {
  std::size_t first;
  std::size_t count;
};

part even_part(std::size_t n);

/// Calls `body` for several splits of n elements: even, random, and with empty ranks.
void for_each_split(std::size_t n, const std::function<void(part)>& body);

/// A rank's part of a vector, where its placement says. The whole must outlive it.
template <class T>
class local {
 public:
  local(const placement& where, const std::vector<T>& whole, part mine)
      : view_{whole.data() + mine.first, mine.count} {
    if (where.on_host) return;
    copy_ = tv::vector<T>{where.ctx, view_};
    view_ = {copy_.data(), copy_.size()};
  }

  [[nodiscard]] const T* data() const { return view_.data(); }
  [[nodiscard]] std::size_t size() const { return view_.size(); }

 private:
  tv::view<const T> view_;
  tv::vector<T> copy_;
};

/// Values in (-1, 1), which the first pass settles.
template <class T>
std::vector<T> ordinary(std::size_t n, unsigned seed) {
  std::mt19937_64 random{seed};
  std::uniform_real_distribution<T> value{-1, 1};
  std::vector<T> x(n);
  for (T& element : x) element = value(random);
  return x;
}

inline constexpr float cancelled_sum = 3.0F / 1024;

/// Values of every magnitude, their negatives, and `cancelled_sum`, shuffled.
template <class T>
std::vector<T> cancelling(std::size_t pairs, unsigned seed);

/// Text that is equal only for equal bits, but for the payload and sign of a NaN.
std::string bits(double value);

/// The calls of MPI that this process has made, as its profiling interface sees them.
struct collective_counts {
  int allgathers = 0;
  int allreduces = 0;
  int broadcasts = 0;

  [[nodiscard]] int all() const { return allgathers + allreduces + broadcasts; }
};
collective_counts count_collectives(const std::function<void()>& work);

/// Makes this rank's next MPI_Allgather do nothing and return an error.
void fail_next_allgather();

}  // namespace tests
