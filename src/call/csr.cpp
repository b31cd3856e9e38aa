#include "call/csr.hpp"

#include <twinvec/detail/cpu/bounds.hpp>
#include <twinvec/error.hpp>

#include "call/positions.hpp"
#include "call/row_argument.hpp"

namespace twinvec::detail {

namespace {

/// Refuses the first position that fails a check.
void refuse_any(const call& call, fault kind, cpu::bounds_check check) {
  if (cpu::are_in_bounds(call.state().engine, check)) return;
  while (check.end - check.begin > 1) {
    cpu::bounds_check first_half = check;
    first_half.end = check.begin + (check.end - check.begin) / 2;
    (cpu::are_in_bounds(call.state().engine, first_half) ? check.begin : check.end) =
        first_half.end;
  }
  throw invalid_argument{describe(kind, check.begin)};
}

}  // namespace

csr_arguments examine(call& call, const any_csr& a) {
  const csr_arguments matrix{
      static_cast<std::int64_t>(a.rows), static_cast<std::int64_t>(a.columns),
      examine_positions(call, "offsets", a.offsets), examine_positions(call, "indices", a.indices),
      call.examine({"values", a.values})};
  if (matrix.rows < 0 || matrix.columns < 0) {
    call.refuse(std::string{"A has a negative number of "} +
                (matrix.rows < 0 ? "rows" : "columns"));
  }
  if (a.rows != 0 || a.offsets.size != 0) call.require_size(matrix.offsets, a.rows + 1);
  if (a.indices.size != a.values.size) {
    call.refuse("indices has " + elements_text(a.indices.size) + " but values has " +
                std::to_string(a.values.size));
  }
  return matrix;
}

void check_on_host(const call& call, const csr_arguments& a, bool is_y_staged) {
  const context_state& state = call.state();
  const bool is_staged = is_y_staged || a.offsets.staged || a.indices.staged || a.values.staged;
  if (is_staged) state.begin_staging(call.function());
  const bool has_indices = a.indices.where != place::device;
  if (!is_staged && !has_indices && a.offsets.where == place::device) return;
  if (a.rows == 0 || state.is_capturing()) return;

  const positions offsets{state, a.offsets};
  const auto entries = static_cast<std::int64_t>(a.values.view.size);
  refuse_any(call, fault::csr_offset, {offsets.all(), 0, a.rows, entries, /*never_fall=*/true});
  if (!has_indices) return;
  const positions indices{state, a.indices};
  refuse_any(call, fault::csr_index, {indices.all(), offsets[0], offsets[a.rows], a.columns - 1});
}

}  // namespace twinvec::detail
