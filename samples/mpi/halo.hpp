#pragma once

#include <algorithm>
#include <cstddef>
#include <twinvec/elementwise.hpp>
#include <twinvec/vector.hpp>
#include <vector>

#include "world.hpp"

namespace sample {

/// Positions `first` to `end - 1` of a vector.
struct range {
  std::size_t first;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - first; }
  [[nodiscard]] range overlap(range other) const {
    const std::size_t start = std::max(first, other.first);
    return {start, std::max(start, std::min(end, other.end))};
  }
};

/// An even split of n rows among the ranks, for a matrix whose entries lie within `reach` of the
/// diagonal.
struct row_split {
  std::size_t n;
  std::size_t reach;

  [[nodiscard]] range owned_by(int rank) const { return {start_of(rank), start_of(rank + 1)}; }

  /// The elements of x that a rank's rows of A x read.
  [[nodiscard]] range read_by(int rank) const {
    const range own = owned_by(rank);
    return {own.first - std::min(own.first, reach), std::min(n, own.end + reach)};
  }

 private:
  [[nodiscard]] std::size_t start_of(int rank) const {
    const auto ranks = static_cast<std::size_t>(world::size());
    const auto before = static_cast<std::size_t>(rank);
    return n / ranks * before + std::min(before, n % ranks);
  }
};

/// A rank's part of a vector, between copies of the other ranks' elements that its rows read.
template <class T>
class halo_vector {
 public:
  halo_vector(tv::context& ctx, const row_split& split)
      : own_{split.owned_by(world::rank())},
        held_{split.read_by(world::rank())},
        values_{ctx, held_.size()} {
    // Parts may be shorter than the reach, so any rank may be a neighbour.
    for (int other = 0; other < world::size(); ++other) {
      if (other == world::rank()) continue;
      add_parcel(outgoing_, other, own_.overlap(split.read_by(other)));
      add_parcel(incoming_, other, held_.overlap(split.owned_by(other)));
    }
  }

  [[nodiscard]] tv::view<T> own() { return at(own_); }
  [[nodiscard]] const tv::vector<T>& with_halo() const { return values_; }

  /// Brings the copies up to date. They travel through host memory, so MPI need not know CUDA.
  void exchange(tv::context& ctx) {
    std::vector<MPI_Request> requests(incoming_.size() + outgoing_.size());
    MPI_Request* request = requests.data();
    MPI_Datatype type = sizeof(T) == sizeof(float) ? MPI_FLOAT : MPI_DOUBLE;
    for (parcel& in : incoming_) {
      MPI_Irecv(in.values.data(), in.count(), type, in.rank, 0, MPI_COMM_WORLD, request++);
    }
    for (parcel& out : outgoing_) {
      tv::copy(ctx, at(out.where), out.values);
      MPI_Isend(out.values.data(), out.count(), type, out.rank, 0, MPI_COMM_WORLD, request++);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    for (const parcel& in : incoming_) tv::copy(ctx, in.values, at(in.where));
  }

 private:
  struct parcel {
    int rank;
    range where;
    std::vector<T> values;

    [[nodiscard]] int count() const { return static_cast<int>(values.size()); }
  };

  static void add_parcel(std::vector<parcel>& parcels, int rank, range where) {
    if (where.size() != 0) parcels.push_back({rank, where, std::vector<T>(where.size())});
  }

  tv::view<T> at(range part) { return values_.subview(part.first - held_.first, part.size()); }

  range own_;
  range held_;
  tv::vector<T> values_;
  std::vector<parcel> outgoing_;
  std::vector<parcel> incoming_;
};

}  // namespace sample
