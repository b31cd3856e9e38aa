#pragma once
// The steps of a scatter of wide rows. Rows with one index are listed together, and then summed in
// registers: that takes an atomic a row, where the table takes one or two an element.
//
// A long group is cut into pieces, whose sums meet in the table.

#include "ops/scatter_results.hpp"
#include "ops/scatter_steps.hpp"
#include "ops/terms.hpp"

namespace twinvec::detail::scatter {

/// The rows order[first] to order[first + size - 1], and the row of the bins that they go to.
struct group {
  unsigned first;
  unsigned size;
  unsigned row;
};

struct long_group {
  unsigned first;
  unsigned first_piece;
};

struct grouping {
  scatter::status* status;
  index_list index;
  std::int64_t size;
  unsigned piece_rows;
  // For each row of the bins.
  unsigned* sizes;   ///< Start as zeros.
  unsigned* starts;  ///< The group's `first`, or its number among the long ones.
  // For each row of x.
  unsigned* ranks;  ///< Its place in its group.
  unsigned* order;

  group* groups;
  group* pieces;
  long_group* long_groups;
  std::int64_t* long_rows;  ///< The row of y of each long group.

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t unless_refused(std::int64_t count) const {
    return status->refused != 0 ? 0 : count;
  }
};

struct rank_rows : grouping {
  static constexpr int cost = 4;

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t count() const { return unless_refused(size); }
  TWINVEC_HOST_DEVICE void operator()(std::int64_t i) const {
    ranks[i] = fetch_add(sizes[index[i]], 1U);
  }
};

/// Gives each group its place in the order. A step takes that of many with one atomic.
struct allot_groups : grouping {
  static constexpr int cost = 16;
  static constexpr word one_group = word{1} << 32;

  std::int64_t bin_rows;
  target to;

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t count() const {
    return unless_refused(deal<cost>::steps(bin_rows));
  }

  TWINVEC_HOST_DEVICE void operator()(std::int64_t step) const {
    const positions at = deal<cost>::of(step, bin_rows);
    word needed = 0;
    TWINVEC_UNROLL
    for (int k = 0; k < cost; ++k) needed += at.has(k) ? need(sizes[at.first + at.offset(k)]) : 0;
    if (needed == 0) return;
    word next = fetch_add(status->groups_and_rows, needed);
    TWINVEC_NO_UNROLL
    for (int k = 0; k < cost && at.has(k); ++k) {
      const auto row = static_cast<unsigned>(at.first + at.offset(k));
      const unsigned rows = sizes[row];
      const auto first = static_cast<unsigned>(next);
      if (rows > piece_rows) {
        const word number = fetch_add(status->long_groups, word{1});
        const word first_piece = fetch_add(status->pieces, word{(rows - 1) / piece_rows + 1});
        starts[row] = static_cast<unsigned>(number);
        long_groups[number] = {first, static_cast<unsigned>(first_piece)};
        long_rows[number] = to.row(row);
      } else if (rows > 0) {
        starts[row] = first;
        groups[next / one_group] = {first, rows, row};
      }
      next += need(rows);
    }
  }

 private:
  [[nodiscard]] TWINVEC_HOST_DEVICE word need(unsigned rows) const {
    return rows + (rows > 0 && rows <= piece_rows ? one_group : 0);
  }
};

/// Writes the order and the pieces, and clears the table for the long groups.
struct place_rows : grouping {
  static constexpr int cost = 8;

  bin_table table;
  std::int64_t width;

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t count() const {
    return unless_refused(size + static_cast<std::int64_t>(status->long_groups) * width);
  }

  TWINVEC_HOST_DEVICE void operator()(std::int64_t i) const {
    if (i >= size) {
      for (int plane = 0; plane < table.planes(); ++plane) {
        table.cells[table.cell(plane, static_cast<std::uint32_t>(i - size))] = 0;
      }
      return;
    }
    const std::int64_t row = index[i];
    const unsigned rank = ranks[i];
    const unsigned rows = sizes[row];
    unsigned first = starts[row];
    if (rows > piece_rows) {
      const long_group whole = long_groups[first];
      if (rank % piece_rows == 0) {
        pieces[whole.first_piece + rank / piece_rows] = {whole.first + rank,
                                                         lesser(piece_rows, rows - rank), first};
      }
      first = whole.first;
    }
    order[first + rank] = static_cast<unsigned>(i);
  }
};

/// A step has a pack of the columns of a piece or a group. The pieces, which are long, come first.
template <class T>
struct sum_groups {
  using result = scalar_t<T>;
  using window = window_of<result>;
  using sum = shallow_pass<result>;
  using fold = summing<sum_terms<T>, sum>;
  static constexpr int columns = pack_bytes / sizeof(result);
  static constexpr int cost = 4 * columns;

  const unsigned* order;
  const group* groups;
  const group* pieces;
  bin_table table;
  row_layout x;
  target to;
  bool x_is_packed;
  bool y_is_packed;

  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t packs() const {
    return divide_rounding_up(x.width, columns);
  }
  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t lists() const {
    const word all = table.status->pieces + table.status->groups_and_rows / allot_groups::one_group;
    return static_cast<std::int64_t>(all);
  }
  [[nodiscard]] TWINVEC_HOST_DEVICE std::int64_t count() const { return lists() * packs(); }

  TWINVEC_HOST_DEVICE void operator()(std::int64_t step) const {
    const std::int64_t list = step / packs();
    const std::int64_t column = (step - list * packs()) * columns;
    const auto in_use = static_cast<int>(lesser<std::int64_t>(columns, x.width - column));
    const auto piece_count = static_cast<std::int64_t>(table.status->pieces);
    const bool is_piece = list < piece_count;
    const group rows = is_piece ? pieces[list] : groups[list - piece_count];

    result* y = is_piece ? nullptr : &to.y.at<result>(to.row(rows.row), column);
    pack<result, columns> values{};
    if (!is_piece) values = read(y, to.y.stride, y_is_packed, in_use);
    sum sums[columns];
    add_rows(rows, column, in_use, sums);

    TWINVEC_UNROLL
    for (int c = 0; c < columns; ++c) {
      if (c >= in_use) continue;
      if (is_piece) {
        add_to_table(rows, column + c, sums[c]);
        continue;
      }
      result& value = values.element[c];
      sums[c].add(value);
      if (!try_result(sums[c], value)) value = add_exactly(rows, column + c, value);
      if (!y_is_packed) y[c * to.y.stride] = value;
    }
    if (!is_piece && y_is_packed) store_whole(reinterpret_cast<pack<result, columns>*>(y), values);
  }

  TWINVEC_HOST_DEVICE void add_to_table(const group& piece, std::int64_t column,
                                        const sum& total) const {
    deposit(table, static_cast<std::uint32_t>(piece.row * x.width + column), total,
            column_at(piece, column));
  }

  /// For a column of a group whose sum has left the result open.
  [[nodiscard]] TWINVEC_HOST_DEVICE result add_exactly(const group& rows, std::int64_t column,
                                                       result before) const {
    return exactly(column_at(rows, column), before);
  }

 private:
  /// One column of some rows.
  struct column_of {
    const T* top;
    std::int64_t step;
    const unsigned* rows;
    unsigned size;

    TWINVEC_HOST_DEVICE result operator[](unsigned k) const { return widen(top[rows[k] * step]); }
  };

  [[nodiscard]] TWINVEC_HOST_DEVICE column_of column_at(const group& rows,
                                                        std::int64_t column) const {
    return {&x.at<T>(0, column), x.step, order + rows.first, rows.size};
  }

  template <class U>
  TWINVEC_HOST_DEVICE static pack<U, columns> read(const U* first, std::int64_t stride,
                                                   bool is_packed, int in_use) {
    if (is_packed) return load_whole(reinterpret_cast<const pack<U, columns>*>(first));
    pack<U, columns> values;
    TWINVEC_UNROLL
    for (int c = 0; c < columns; ++c) values.element[c] = first[c < in_use ? c * stride : 0];
    return values;
  }

  TWINVEC_HOST_DEVICE void add_rows(const group& rows, std::int64_t column, int in_use,
                                    sum (&sums)[columns]) const {
    constexpr unsigned depth = 4;
    TWINVEC_UNROLL
    for (sum& one : sums) one = sum::identity();
    TWINVEC_NO_UNROLL
    for (unsigned done = 0; done < rows.size; done += depth) {
      unsigned row[depth];
      pack<T, columns> loaded[depth];
      TWINVEC_UNROLL
      for (unsigned k = 0; k < depth; ++k) {
        row[k] = order[rows.first + lesser(done + k, rows.size - 1)];
      }
      TWINVEC_UNROLL
      for (unsigned k = 0; k < depth; ++k) {
        loaded[k] = read(&x.at<T>(row[k], column), x.stride, x_is_packed, in_use);
      }
      TWINVEC_UNROLL
      for (unsigned k = 0; k < depth; ++k) {
        if (done + k >= rows.size) break;
        TWINVEC_UNROLL
        for (int c = 0; c < columns; ++c) sums[c].add(widen(loaded[k].element[c]));
      }
    }
  }

  TWINVEC_OUT_OF_LINE static result exactly(column_of terms, result before) {
    std::int64_t storage[window::count];
    limbs<window> total{storage, 1};
    TWINVEC_NO_UNROLL
    for (unsigned k = 0; k <= terms.size; ++k) {
      total.make_room(1);
      total.add(k < terms.size ? terms[k] : before);
    }
    return nearest_to<result>(total.number());
  }

  /// Adds a piece's sum to the table, as two or three terms if it is exact, or else term by term.
  TWINVEC_OUT_OF_LINE static void deposit(bin_table table, std::uint32_t slot, sum total,
                                          column_of terms) {
    word used = 0;
    const auto add = [&](result term) {
      const auto digits = cut<window>(term);
      for (int d = 0; d < digits.count; ++d) {
        if (digits.digit[d] == 0) continue;
        table.add(table.cell(digits.first + d, slot), static_cast<word>(digits.digit[d]));
        used |= plane_bit(digits.first + d);
      }
    };
    const auto rounded = [](double part) -> result {
      if constexpr (std::is_same_v<result, float>) return to_float(part);
      return static_cast<result>(part);
    };
    const bool is_special = !is_finite(total.leading());
    const bool is_exact =
        total.bounds().down == total.bounds().up && is_finite(rounded(total.leading()));
    const bool by_terms = !is_special && !is_exact;
    double left = total.leading();
    TWINVEC_NO_UNROLL
    for (unsigned k = 0; by_terms ? k < terms.size : k == 0 || (!is_special && left != 0); ++k) {
      const result term = by_terms ? terms[k] : rounded(left);
      add(term);
      left -= to_double(term);
      if (k == 0 && std::is_same_v<result, double>) left = total.bounds().up;
    }
    if ((used & ~peek(table.status->planes_used)) != 0) set_bits(table.status->planes_used, used);
  }
};

}  // namespace twinvec::detail::scatter
