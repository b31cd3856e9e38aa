#pragma once

#include <span>

#include <twinvec/batch.hpp>

#include "core/reduction.hpp"

namespace twinvec::detail {

/// The checked arguments of a reduction over rows, columns or segments.
struct batch_call {
  /// `y` is null for a reduction of one input.
  batch_call(call& caller, formula what, std::int64_t ddof, const any_batch& x, const any_batch* y,
             const any_view& into);

  /// Rows as they lie in memory that kernels can read.
  [[nodiscard]] row_set rows() const;
  [[nodiscard]] row_delivery delivery_to(void* first, std::int64_t stride) const;
  [[nodiscard]] bool is_staged() const;

  [[nodiscard]] std::span<const argument> inputs() const { return {first_rows, input_count}; }

  /// `size` elements of input k, from element `begin` of row `row` on.
  [[nodiscard]] any_view piece(std::size_t k, std::int64_t row, std::int64_t begin,
                               std::int64_t size) const;
  [[nodiscard]] any_view result_of(std::int64_t row) const;

  call& request;
  std::int64_t count;
  argument first_rows[2];
  std::int64_t steps[2] = {};
  std::size_t input_count;
  bool segments;
  argument offsets;
  argument result;
  goal aim;

 private:
  void take(std::size_t k, const char* name, const any_batch& batch);
  void check_offsets();
  void check_result_is_apart() const;
};

/// What a batch is reduced with: all rows at once, or one as a vector.
struct row_reducers {
  function_ref<void(const row_set&, const row_delivery&)> together;
  function_ref<void(std::span<const argument>, const any_view& result)> alone;
};

/// Reduces a batch with host arguments, as many rows at a time as fit in the staging memory.
void stage_rows(const batch_call& batch, const row_reducers& reduce);

/// Reduces row `index` as a vector: `size` elements, from element `begin` if it is a segment.
void reduce_alone(const batch_call& batch, const row_reducers& reduce, std::int64_t index,
                  std::int64_t begin, std::int64_t size);

}  // namespace twinvec::detail
