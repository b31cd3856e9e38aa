#include "text_lines.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <utility>

namespace sample {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view minus_sign = "\xE2\x88\x92";

/// Surrogates are encoded one by one: they can stand only in titles and comments.
std::string utf16_to_utf8(std::string_view bytes, bool big_endian) {
  std::string text;
  const auto put = [&](unsigned byte) { text += static_cast<char>(byte); };
  for (std::size_t i = 0; i < bytes.size(); i += 2) {
    const unsigned unit = static_cast<unsigned char>(bytes[big_endian ? i : i + 1]) * 256U +
                          static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
    if (unit < 0x80) {
      put(unit);
      continue;
    }
    if (unit >= 0x800) put(0xE0 | (unit >> 12));
    put(unit >= 0x800 ? 0x80 | ((unit >> 6) & 0x3F) : 0xC0 | (unit >> 6));
    put(0x80 | (unit & 0x3F));
  }
  return text;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != npos; at = text.find(from, done)) {
    replaced.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  text = replaced.append(text, done);
}

/// True even of a number too large for a double, whose digits and exponent are then read apart.
bool is_spelled_as_a_number(std::string_view text) {
  if (parse_number<double>(text)) return true;
  const std::size_t exponent = text.find_first_of("eEdD");
  return exponent != npos && parse_number<double>(join(text.substr(0, exponent), "e0")) &&
         parse_number<double>(join("0", text.substr(exponent)));
}

}  // namespace

template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.empty() || std::isspace(static_cast<unsigned char>(text[0])) != 0) return std::nullopt;
  std::string spelled{text};
  // Fortran's d becomes an e, unless it follows the x of a hexadecimal number, where it is a digit.
  const std::size_t letter = spelled.find_first_of("xXdD");
  if (letter != npos && (spelled[letter] == 'd' || spelled[letter] == 'D')) spelled[letter] = 'e';

  // No sample sets a locale, so the point is '.'. A float read through a double would round twice.
  char* end = nullptr;
  errno = 0;
  T value{};
  if constexpr (std::is_same_v<T, float>) {
    value = std::strtof(spelled.c_str(), &end);
  } else {
    value = std::strtod(spelled.c_str(), &end);
  }
  const bool overflowed = errno == ERANGE && std::isinf(value);
  if (overflowed || end != spelled.c_str() + spelled.size()) return std::nullopt;
  return value;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\f\v";
  for (std::size_t before = npos; text.size() != before;) {
    before = text.size();
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    if (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
    if (text.ends_with(no_break_space)) text.remove_suffix(no_break_space.size());
  }
  return text;
}

std::string lowered(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

text_lines::text_lines(input_file file) : file_{std::move(file)}, rest_{file_.bytes()} {
  if (rest_.starts_with("PK\x03\x04") || rest_.starts_with("\x1F\x8B")) {
    file_.refuse("this is an archive (.gz, .zip, .npz or .xlsx); unpack or export it first");
  }
  if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) {
    if (rest_.size() % 2 != 0) file_.refuse("the UTF-16 text is truncated inside a character");
    decoded_ = utf16_to_utf8(rest_, rest_[0] == '\xFE');
    rest_ = decoded_;
  }
  if (rest_.find('\0') != npos) {
    file_.refuse("the file holds zero bytes, so it is binary or damaged; save text as UTF-8");
  }
  if (rest_.ends_with('\x1A')) rest_.remove_suffix(1);  // The end-of-file mark of DOS.
}

bool text_lines::next() {
  while (!rest_.empty()) {
    ++line_number_;
    line_ = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line_.size());
    if (rest_.starts_with('\r')) rest_.remove_prefix(1);
    if (rest_.starts_with('\n')) rest_.remove_prefix(1);

    // Files joined end to end have a byte-order mark in the middle too.
    while (line_.starts_with(byte_order_mark)) line_.remove_prefix(byte_order_mark.size());
    if (line_.find(minus_sign) != npos) {
      respelled_ = line_;
      replace_all(respelled_, minus_sign, "-");
      line_ = respelled_;
    }
    line_ = trimmed(line_);
    if (!line_.empty()) return true;
  }
  return false;
}

template <class T>
T text_lines::number(std::string_view field) const {
  if (const std::optional<T> value = parse_number<T>(field)) return *value;
  if (field.empty()) refuse("a value is missing");
  if (field.find_first_not_of("+-.,0123456789eE") == npos && field.find(',') != npos) {
    refuse(in_quotes(field),
           " has a decimal comma or thousands separators; write numbers like 1234.5");
  }
  if (is_spelled_as_a_number(field)) {
    refuse(in_quotes(field), " is beyond the range of ", type_name<T>);
  }
  refuse(in_quotes(field), " is not a number");
}

template std::optional<float> parse_number(std::string_view);
template std::optional<double> parse_number(std::string_view);
template float text_lines::number(std::string_view) const;
template double text_lines::number(std::string_view) const;

}  // namespace sample
