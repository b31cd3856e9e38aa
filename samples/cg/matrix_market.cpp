#include "matrix_market.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <tuple>

#include "../support/text_lines.hpp"

namespace sample::cg {
namespace {

using words = std::vector<std::string_view>;

struct header {
  bool dense = false;
  bool one_triangle = false;
  std::size_t rows = 0;
  std::size_t entries = 0;
};

/// Rows and columns count from 1, as in the file.
template <class T>
struct entry {
  std::size_t row;
  std::size_t column;
  T value;
  std::size_t line;

  bool operator<(const entry& other) const {
    return std::tie(row, column, line) < std::tie(other.row, other.column, other.line);
  }
};

words split(std::string_view line) {
  words found;
  for (; !line.empty(); line = trimmed(line.substr(found.back().size()))) {
    found.push_back(line.substr(0, line.find_first_of(" \t")));
  }
  return found;
}

bool next_data_line(text_lines& lines) {
  while (lines.next()) {
    if (!lines.text().starts_with('%')) return true;
  }
  return false;
}

words expect_words(const text_lines& lines, std::size_t count, const char* form) {
  words found = split(lines.text());
  if (found.size() != count) lines.refuse("expected '", form, "', not ", in_quotes(lines.text()));
  return found;
}

std::size_t whole_number(const text_lines& lines, std::string_view word, const char* name,
                         std::size_t least, std::size_t most) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size() || value < least || value > most) {
    lines.refuse(name, " must be a whole number from ", least, " to ", most, ", not ",
                 in_quotes(word));
  }
  return value;
}

header read_header(const input_file& file, text_lines& lines) {
  if (!lines.next()) file.refuse("the file is empty");
  const std::string banner = lowered(lines.text());
  const words kind = split(banner);
  if (kind.size() != 5 || kind[0] != "%%matrixmarket" || kind[1] != "matrix") {
    lines.refuse("expected a banner like '%%MatrixMarket matrix coordinate real symmetric', not ",
                 in_quotes(lines.text()));
  }
  if (kind[2] != "coordinate" && kind[2] != "array") {
    lines.refuse("the format is ", in_quotes(kind[2]), ", not coordinate or array");
  }
  if (kind[3] != "real" && kind[3] != "double" && kind[3] != "integer") {
    lines.refuse("the matrix is ", in_quotes(kind[3]), ", but the solver needs real values");
  }
  if (kind[4] != "symmetric" && kind[4] != "general") {
    lines.refuse("the matrix is ", in_quotes(kind[4]), ", but the solver needs a symmetric one");
  }

  header found{.dense = kind[2] == "array", .one_triangle = kind[4] == "symmetric"};
  if (!next_data_line(lines)) lines.refuse("the file is truncated before the matrix's size");
  const words size = found.dense ? expect_words(lines, 2, "rows columns")
                                 : expect_words(lines, 3, "rows columns entries");
  const std::size_t n = whole_number(lines, size[0], "the number of rows", 1, most_entries);
  if (whole_number(lines, size[1], "the number of columns", 1, most_entries) != n) {
    lines.refuse("the matrix is ", n, " x ", size[1], ", which is not square");
  }
  found.rows = n;
  if (found.dense) {
    found.entries = found.one_triangle ? n * (n + 1) / 2 : n * n;
  } else {
    found.entries = whole_number(lines, size[2], "the number of entries", 0, most_entries);
  }
  return found;
}

/// Memory follows the lines that are there, not the size that the header claims.
template <class T>
std::vector<entry<T>> read_entries(text_lines& lines, const header& declared) {
  std::vector<entry<T>> entries;
  std::size_t row = 0;
  std::size_t column = 1;
  for (std::size_t k = 0; k < declared.entries; ++k) {
    if (!next_data_line(lines)) {
      lines.refuse("the file is truncated after ", k, " of its ", declared.entries, " entries");
    }
    const words fields = declared.dense ? expect_words(lines, 1, "value")
                                        : expect_words(lines, 3, "row column value");
    if (!declared.dense) {
      row = whole_number(lines, fields[0], "the row", 1, declared.rows);
      column = whole_number(lines, fields[1], "the column", 1, declared.rows);
    } else if (++row > declared.rows) {
      ++column;
      row = declared.one_triangle ? column : 1;
    }
    const T value = lines.number<T>(fields.back());
    if (!std::isfinite(value)) lines.refuse("the value ", value, " is not finite");
    if (declared.dense && value == 0 && row != column) continue;
    entries.push_back({row, column, value, lines.line_number()});
    if (declared.one_triangle && row != column) {
      entries.push_back({column, row, value, lines.line_number()});
    }
  }
  if (next_data_line(lines)) {
    lines.refuse("there are more entries than the ", declared.entries, " that the file declares");
  }
  return entries;
}

/// Takes the entries in order. Readers differ on whether a repeated entry adds or replaces.
template <class T>
void check_entries(const text_lines& lines, const std::vector<entry<T>>& entries) {
  const auto same_place = [](const entry<T>& a, const entry<T>& b) {
    return a.row == b.row && a.column == b.column;
  };
  const auto repeat = std::adjacent_find(entries.begin(), entries.end(), same_place);
  if (repeat != entries.end()) {
    lines.refuse_line(repeat[1].line, "entry (", repeat->row, ", ", repeat->column,
                      ") is already set by line ", repeat->line);
  }
  for (const entry<T>& here : entries) {
    const entry<T> place{here.column, here.row, 0, 0};
    const auto found = std::lower_bound(entries.begin(), entries.end(), place);
    const T mirror = found != entries.end() && same_place(*found, place) ? found->value : 0;
    if (mirror != here.value) {
      lines.refuse_line(here.line, "the matrix is not symmetric: entry (", here.row, ", ",
                        here.column, ") is ", here.value, " but (", here.column, ", ", here.row,
                        ") is ", mirror);
    }
  }
}

}  // namespace

template <class T>
sparse_matrix<T> read_matrix_market(const input_file& file) {
  text_lines lines{file};
  const header declared = read_header(file, lines);
  std::vector<entry<T>> entries = read_entries<T>(lines, declared);
  if (entries.size() > most_entries) file.refuse("the entries do not fit 32-bit indices");
  std::sort(entries.begin(), entries.end());
  check_entries(lines, entries);

  sparse_matrix<T> a;
  auto next = entries.begin();
  for (std::size_t row = 1; row <= declared.rows; ++row) {
    if (next == entries.end() || next->row != row) {
      file.refuse("row ", row, " is empty, so the matrix is singular, not positive definite");
    }
    for (; next != entries.end() && next->row == row; ++next) {
      a.columns.push_back(static_cast<index>(next->column - 1));
      a.values.push_back(next->value);
    }
    a.offsets.push_back(static_cast<index>(a.columns.size()));
  }
  return a;
}

template sparse_matrix<float> read_matrix_market(const input_file&);
template sparse_matrix<double> read_matrix_market(const input_file&);

}  // namespace sample::cg
