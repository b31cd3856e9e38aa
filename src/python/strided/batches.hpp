#pragma once
// The library takes rows with two strides and one of its own types. This hands it any array so: in
// place where it can, and else a part at a time through a buffer.

#include <span>

#include <twinvec/detail/api/function_ref.hpp>

#include "worker.hpp"

namespace twinvec::python {

enum class use { read, written, updated };

/// An array as rows. All operands of a call have one outer shape.
struct operand {
  elements at;
  dtype working;  ///< The type that the library is given.
  axes outer;     ///< These number the rows.
  axes inner{};   ///< These are merged, and run along a row. With none, a row is one element.
  python::use use = use::read;

  /// Whether the library can take the elements as they are, and a row as a vector.
  [[nodiscard]] bool is_direct() const;
};

/// Some rows of an operand, as the library takes them.
struct row_batch {
  detail::any_view first;
  std::size_t count;
  std::ptrdiff_t step;

  /// One row is a vector, for which the library has faster loops.
  [[nodiscard]] detail::any_batch rows() const;
  /// The first element of each row.
  [[nodiscard]] detail::any_view heads() const;
  [[nodiscard]] detail::any_view row(std::size_t k) const;
  [[nodiscard]] detail::any_batch transposed() const;
};

/// Calls `work` with the same rows of each of up to three operands, until it has had them all.
void for_each_batch(worker& worker, std::span<operand> operands,
                    detail::function_ref<void(std::span<const row_batch>)> work);

/// All of x in C order, in place if it is a vector of `type`, and else as a copy.
detail::any_view as_vector(worker& worker, const layout& x, dtype type);

void fill(worker& worker, const layout& x, double value);

}  // namespace twinvec::python
