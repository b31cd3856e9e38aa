#include "text_vector.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "text_lines.hpp"

namespace sample {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view separators = " \t,;|";
constexpr std::string_view digits = "0123456789";

/// A title, and under it the column's heading.
constexpr std::size_t most_titles = 2;

struct field {
  std::string_view gap;  ///< The separators before it.
  std::string_view text;
  bool quoted = false;
};

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_number(std::string_view text) { return parse_number<double>(text).has_value(); }
bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of(digits) == npos;
}

/// What programs write where they have no number. It must not pass for a title or a comment.
bool stands_for_a_value(std::string_view text) {
  constexpr std::array marks{"na",      "n/a",     "n.a.",   "<na>",   "null",  "none",
                             "missing", "true",    "false",  "\u221E", "#n/a",  "#div/0!",
                             "#num!",   "#value!", "#name?", "#null!", "#ref!", "#spill!"};
  return std::find(marks.begin(), marks.end(), lowered(text)) != marks.end();
}

/// Appends the fields of a line, up to a comment.
void split(std::string_view line, std::vector<field>& fields) {
  for (std::size_t start = 0; (start = line.find_first_not_of(separators)) != npos;) {
    field next{line.substr(0, start), {}};
    line.remove_prefix(start);
    const std::size_t closing = line.starts_with('"') ? line.find('"', 1) : npos;
    next.quoted = closing != npos;
    const std::size_t length = next.quoted ? closing + 1 : line.find_first_of(separators);
    next.text = trimmed(next.quoted ? line.substr(1, closing - 1) : line.substr(0, length));
    if (next.text.starts_with('#') && !stands_for_a_value(next.text)) return;
    fields.push_back(next);
    line.remove_prefix(std::min(length, line.size()));
  }
}

/// ASCII digits, and the full-width and Arabic ones.
bool has_digit(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    const std::string_view two = text.substr(0, 2);
    const std::string_view three = text.substr(0, 3);
    if (is_digits(text.substr(0, 1)) || (two >= "\u0660" && two <= "\u0669") ||
        (three >= "\uFF10" && three <= "\uFF19")) {
      return true;
    }
  }
  return false;
}

/// Words, as opposed to a number, a damaged one ("1.5x") or numbers with a label ("about 1.5").
/// The first title alone may end in a count, as "Run 7" does.
bool is_title(std::span<const field> fields, bool is_first_title) {
  const std::string_view first = fields[0].text;
  if (first.empty() || is_number(first) || stands_for_a_value(first)) return false;
  const auto holds_number = [](const field& other) { return is_number(other.text); };
  if (fields.size() > 1 && std::all_of(fields.begin() + 1, fields.end(), holds_number)) {
    const bool ends_in_a_count = fields.size() == 2 && is_digits(fields[1].text);
    if (!is_first_title || !ends_in_a_count) return false;
  }
  // Any byte beyond ASCII counts as a letter of another script.
  const auto in_a_word = [](char c) { return is_letter(c) || static_cast<unsigned char>(c) > 127; };
  const auto has_word = [&](const field& other) {
    return std::any_of(other.text.begin(), other.text.end(), in_a_word);
  };
  return is_letter(first[0]) ||
         (!has_digit(first) && std::any_of(fields.begin(), fields.end(), has_word));
}

/// Whether `text` is like 12,345,678 with `mark` for the comma, and no longer than people write.
bool is_grouped(std::string_view text, char mark) {
  constexpr std::size_t longest = std::string_view{"999,999,999,999"}.size();
  if (text.size() < 5 || text.size() > longest || text[0] == '0') return false;
  for (; text.size() > 4; text.remove_suffix(4)) {
    if (text[text.size() - 4] != mark || !is_digits(text.substr(text.size() - 3))) return false;
  }
  return text.size() < 4 && is_digits(text);
}

/// Whether somebody could mean one number by `text`, which has a comma: 1,5 or 1.234,5 or 1,234.5.
bool reads_as_one_number(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::string_view whole = text.substr(0, text.rfind(','));
  const std::string_view fraction = text.substr(whole.size() + 1);
  if ((is_digits(whole) || is_grouped(whole, '.')) && is_number(join("0.", fraction))) return true;
  const std::size_t point = text.find('.');
  return is_grouped(text.substr(0, point), ',') &&
         (point == npos || is_digits(text.substr(point + 1)));
}

/// Refuses a line whose commas may lie inside numbers.
void check_commas(const text_lines& lines, std::span<const field> fields) {
  const auto refuse_if_one_number = [&](const field& first, const field& last) {
    const std::string_view text{first.text.begin(), last.text.end()};
    if (!first.quoted && !last.quoted && reads_as_one_number(text)) {
      lines.refuse(in_quotes(text),
                   " may have a decimal comma or thousands separators, or be a row of a table; "
                   "write numbers like 1234.5, one a line or in one row with ', ' between them");
    }
  };
  for (std::size_t first = 0, last = 0; first < fields.size(); first = ++last) {
    while (last + 1 < fields.size() && fields[last + 1].gap == ",") ++last;
    if (last > first) refuse_if_one_number(fields[first], fields[last]);
  }
}

/// Refuses empty fields, and rows such as "1 2; 3 4" or "1 234<tab>5 678" that mix separators.
void check_separators(const text_lines& lines, std::span<const field> fields) {
  if (!trimmed(fields[0].gap).empty()) {
    lines.refuse("a value is missing before ", in_quotes(join(fields[0].gap, fields[0].text)));
  }
  bool has_tab = false;
  bool has_thousands = false;
  for (const field& next : fields.subspan(1)) {
    const std::string_view mark = trimmed(next.gap);
    if (next.gap.empty()) lines.refuse("a separator is missing before ", in_quotes(next.text));
    if (mark.size() > 1) lines.refuse("a value is missing before ", in_quotes(next.text));
    const std::string_view whole = next.text.substr(0, next.text.find('.'));
    has_tab = has_tab || next.gap.find('\t') != npos;
    has_thousands = has_thousands || (next.gap == " " && whole.size() == 3 && is_digits(whole));
    if (mark != trimmed(fields[1].gap) || (has_tab && has_thousands)) {
      lines.refuse("the separator changes before ", in_quotes(next.text),
                   ", as in a table or between thousands; use one kind");
    }
  }
}

/// Moves to the next line that has fields; false at the end of the file.
bool next_fields(text_lines& lines, std::vector<field>& fields) {
  fields.clear();
  while (fields.empty() && lines.next()) split(lines.text(), fields);
  return !fields.empty();
}

/// Returns the titles, and leaves `fields` at the first line of data, or empty.
std::vector<std::string> skip_titles(text_lines& lines, std::vector<field>& fields) {
  std::vector<std::string> titles;
  // A spreadsheet's empty cell is a blank line above the heading, but a gap in the data below it.
  std::size_t empty_cell_line = 0;
  while (next_fields(lines, fields)) {
    if (lines.text() == R"("")") {
      empty_cell_line = lines.line_number();
    } else if (titles.size() < most_titles && is_title(fields, titles.empty())) {
      titles.emplace_back(lines.text());
      empty_cell_line = 0;
    } else {
      break;
    }
  }
  if (empty_cell_line != 0) lines.refuse_line(empty_cell_line, "a value is missing");
  for (const field& next : fields) {
    if (!next.text.empty() && is_letter(next.text[0]) && !is_number(next.text)) {
      lines.refuse(in_quotes(next.text), " is not a number; if this is a title, put # before it");
    }
  }
  return titles;
}

}  // namespace

template <class T>
text_vector<T> read_text_vector(const input_file& file) {
  text_lines lines{file};
  std::vector<field> fields;
  text_vector<T> read{.values = {}, .titles = skip_titles(lines, fields)};
  if (fields.empty()) {
    file.refuse("the file holds no numbers",
                read.titles.empty() ? "" : join(", only the words ", in_quotes(read.titles[0])));
  }

  const std::size_t first_line = lines.line_number();
  const std::size_t first_width = fields.size();
  do {
    check_commas(lines, fields);
    for (const field& next : fields) read.values.push_back(lines.number<T>(next.text));
    check_separators(lines, fields);
    if (lines.line_number() != first_line && (first_width > 1 || fields.size() > 1)) {
      lines.refuse("this is a table, with ", first_width, " values on line ", first_line, " and ",
                   fields.size(), " here; give one column or one row");
    }
  } while (next_fields(lines, fields));
  return read;
}

template text_vector<float> read_text_vector(const input_file&);
template text_vector<double> read_text_vector(const input_file&);

}  // namespace sample
