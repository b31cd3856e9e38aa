#pragma once
// What the readers of text formats share: encodings, line ends and the spelling of a number.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "input_file.hpp"

namespace sample {

/// The T nearest to the whole of `text`, or nothing if that is not a number or is too large for T.
/// Takes what C and Fortran print: a sign, e or d before an exponent, hexadecimal, inf and nan.
template <class T>
std::optional<T> parse_number(std::string_view text);

/// Without the blanks at its ends.
std::string_view trimmed(std::string_view text);

/// With its ASCII letters in lower case.
std::string lowered(std::string_view text);

/// The lines of a file in ASCII, UTF-8 or (with a byte-order mark) UTF-16, ended by LF, CRLF or CR.
class text_lines {
 public:
  /// Refuses a file that is not text.
  explicit text_lines(input_file file);
  text_lines(const text_lines&) = delete;
  text_lines& operator=(const text_lines&) = delete;

  /// Moves to the next line that is not blank; false at the end of the file.
  bool next();
  /// The line, trimmed. Valid until `next`.
  [[nodiscard]] std::string_view text() const { return line_; }
  /// Counted from 1.
  [[nodiscard]] std::size_t line_number() const { return line_number_; }

  /// A field of this line as a number. Refuses it, with the likely cause, if it is none.
  template <class T>
  [[nodiscard]] T number(std::string_view field) const;

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    refuse_line(line_number_, cause...);
  }

  template <class... Parts>
  [[noreturn]] void refuse_line(std::size_t line, const Parts&... cause) const {
    fail(file_.path(), ':', line, ": ", cause...);
  }

 private:
  input_file file_;
  std::string decoded_;  ///< A UTF-16 file, as UTF-8.
  std::string_view rest_;
  std::string respelled_;  ///< The line, with hyphens for Unicode's minus signs.
  std::string_view line_;
  std::size_t line_number_ = 0;
};

}  // namespace sample
