#pragma once
// The jobs that reduce many rows. There is no room to list the rows that the first pass leaves
// undecided, so it marks each with a NaN result, which it never gives as an answer.

#include <twinvec/detail/engine.hpp>

namespace twinvec::detail {

/// Rows, columns or segments of one or two inputs.
struct row_set {
  operand_array<2> first;  ///< The first row; or all that segments are cut from.
  std::int64_t count;
  std::int64_t steps[2];  ///< Elements from one row of each input to the next.
  strided offsets;        ///< Null unless these are segments.
  bool wide_offsets;

  [[nodiscard]] TWINVEC_HOST_DEVICE bool are_segments() const { return offsets.pointer != nullptr; }

  /// The length of a row, or the mean length of segments that cover the input.
  [[nodiscard]] std::int64_t typical_size() const {
    return are_segments() ? first.size / count : first.size;
  }

  /// Neighbouring rows lie closer together than neighbouring elements.
  [[nodiscard]] bool are_columns() const {
    return !are_segments() && count > 1 && steps[0] != 0 &&
           std::abs(steps[0]) < std::abs(first.at[0].stride);
  }

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t size_of(std::int64_t r) const {
    return are_segments() ? greater<std::int64_t>(offset(r + 1) - offset(r), 0) : first.size;
  }

  template <class Op>
  [[nodiscard]] TWINVEC_HOST_DEVICE operands_of<Op> row(std::int64_t r) const {
    auto data = access<Op>::own(first);
    std::int64_t moves[] = {r * steps[0], r * steps[1]};
    if (are_segments()) {
      const std::int64_t begin = offset(r);
      data.size = size_of(r);
      moves[0] = begin * first.at[0].stride;
      moves[1] = begin * first.at[1].stride;
    }
    access<Op>::advance_inputs(data, moves);
    return data;
  }

 private:
  /// Clamped, since offsets that a graph replays cannot be checked.
  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t offset(std::int64_t r) const {
    const std::int64_t i = r * offsets.stride;
    const std::int64_t value = wide_offsets ? static_cast<const std::int64_t*>(offsets.pointer)[i]
                                            : static_cast<const std::int32_t*>(offsets.pointer)[i];
    return lesser(greater<std::int64_t>(value, 0), first.size);
  }
};

/// Where each row's result goes.
struct row_delivery {
  goal aim;  ///< Of the first row.
  std::int64_t row_bytes;
  control* status;
  volatile unsigned* overflowed;

  [[nodiscard]] TWINVEC_HOST_DEVICE goal of(std::int64_t row, std::int64_t size) const {
    goal one = aim;
    one.first += row * row_bytes;
    one.count = size;
    return one;
  }

  template <class Accumulator>
  TWINVEC_HOST_DEVICE void deliver(const Accumulator& total, std::int64_t row,
                                   std::int64_t size) const {
    const goal one = of(row, size);
    if (total.finish(one) != 0) fail<Accumulator>(one);
  }

  /// Leaves a row to the second pass, or reports its overflow.
  template <class Accumulator>
  TWINVEC_HOST_DEVICE void fail(const goal& row) const {
    if constexpr (Accumulator::has_second_pass) {
      raise(status->undecided);
      if (aim.type == f32) {
        row.result<float>(0) = to_float(not_a_number());
      } else {
        row.result<double>(0) = not_a_number();
      }
    } else {
      raise(*overflowed);
    }
  }

  [[nodiscard]] TWINVEC_HOST_DEVICE bool is_undecided(std::int64_t row) const {
    const goal one = of(row, 0);
    return std::isnan(aim.type == f32 ? to_double(one.result<float>(0)) : one.result<double>(0));
  }

 private:
  /// Many threads may raise a flag at once.
  TWINVEC_HOST_DEVICE static void raise(volatile unsigned& flag) {
#ifdef __CUDA_ARCH__
    flag = 1;
#else
    __atomic_store_n(&flag, 1U, __ATOMIC_RELAXED);
#endif
  }
};

template <class Fold>
struct rows_job {
  Fold fold;
  row_set rows;
  row_delivery to;
};

/// Settles the rows that a `rows_job` marked.
template <class Terms>
struct exact_rows_job {
  Terms terms;
  row_set rows;
  row_delivery to;
};

}  // namespace twinvec::detail
