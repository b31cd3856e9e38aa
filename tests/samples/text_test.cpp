#include <cmath>
#include <utility>

#include "harness.hpp"
#include "support/text_vector.hpp"

using namespace std::string_literals;

namespace {

template <class T = double>
sample::text_vector<T> read(const std::string& text) {
  return sample::read_text_vector<T>(sample::input_file{harness::write_file("x.txt", text)});
}

}  // namespace

TEST_CASE("a column or a row of text reads the same however it was saved") {
  const std::vector<std::string> spellings{
      "1.5\n-2\n300\n",
      "1.5\n-2\n300",
      "1.5\r\n-2\r\n300\r\n\x1A",
      "1.5\r-2\r300\r",
      "\uFEFF1.5\n-2\n300\n",
      "\xFF\xFE"s + "1\0.\0"s + "5\0 \0-\0"s + "2\0 \0"s + "3\0e\0"s + "2\0"s,
      "\xFE\xFF"s + "\0"s + "1\0.\0"s + "5\0 \x22\x12\0"s + "2\0 \0"s + "3\0e\0"s + "2",
      "\n  1.5 \n\n\t-2\n,,\n300\u00A0\n\n",
      "# by hand\n1.5 # the first\n#2.5\n-2\n300\n",
      "Run 7\n\n\"weight, kg\"\n1.5\n-2\n300\n",
      "Report\n\"\"\nvalue\n1.5\n-2\n300\n",
      "Größe\n1.5\n-2\n300\n",
      "a,b,c\n1.5,-2,300\n",
      "1.5 -2   300\n",
      "1.5, -2, 300,\n",
      "1.5;-2;300\n",
      "1.5\t-2\t300\n",
      "1.5 | -2 | 300\n",
      "1.5,\n-2,\n300,\n",
      "\"1.5\",\"-2\",\"300\"\n",
      "+.15E1\n\u22122.\n3.0D+02\n",
      "0x1.8p0\n-0x2\n0x12c\n",
  };
  for (const std::string& text : spellings) {
    INFO(text);
    CHECK(read(text).values == std::vector<double>{1.5, -2, 300});
  }
  CHECK(read("1,2,3").values == std::vector<double>{1, 2, 3});
  CHECK(read("1, 5").values == std::vector<double>{1, 5});
  CHECK(read("1.5,2.5").values == std::vector<double>{1.5, 2.5});
  CHECK(read("100,200,300,400,500").values.size() == 5);
}

TEST_CASE("a title is reported, and a first value that looks like a word is kept") {
  CHECK(read("# note\nheight\n1\n").titles == std::vector<std::string>{"height"});
  const auto special = read("NaN\n-inf\nInfinity\n");
  REQUIRE(special.values.size() == 3);
  CHECK(special.titles.empty());
  CHECK(std::isnan(special.values[0]));
  CHECK(special.values[1] == -INFINITY);
}

TEST_CASE("text is rounded once, to the type asked for") {
  // Just above the midpoint of two floats, but so little that a double is the midpoint itself.
  CHECK(read<float>("1.00000005960464477539062500001").values[0] == 1 + 0x1p-23F);
  CHECK(read("5e-324 1e-400").values == std::vector<double>{0x1p-1074, 0});
  harness::check_contains(harness::error_of([] { read<float>("1\n1e39\n"); }),
                          "x.txt:2: '1e39' is beyond the range of f32");
}

TEST_CASE("ambiguous or broken text is refused with the file, the line and the cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1,5\n2,5\n", ":1: '1,5' may have a decimal comma"},
      {"1\n2\n3,25\n", ":3: '3,25' may have a decimal comma"},
      {"1,5", ":1: '1,5' may have a decimal comma"},
      {"-1,5e3", ":1: '-1,5e3' may have a decimal comma"},
      {"7;1,5;2,5\n", ":1: '1,5' may have a decimal comma"},
      {"1,5 2,5\n", ":1: '1,5' may have a decimal comma"},
      {"1.234,56\n", ":1: '1.234,56' may have"},
      {"1,234.56\n", ":1: '1,234.56' may have"},
      {"1,234,567\n", "thousands separators"},
      {"\"1,5\"\n", ":1: '1,5' has a decimal comma"},
      {",5\n", ":1: a value is missing"},
      {"1 2\n3 4\n", ":2: this is a table"},
      {"x,y\n1.0,2.0\r\n\r\n3.0,4.0\n", ":4: this is a table"},
      {"1\n2 345\n", ":2: this is a table"},
      {"1 2; 3 4\n", ":1: the separator changes"},
      {"1 234\t5 678\n", ":1: the separator changes"},
      {"1.0,,3.0\n", ":1: a value is missing"},
      {"1\n\"\"\n3\n", ":2: a value is missing"},
      {"\"1\"2\n", ":1: a separator is missing"},
      {"1\nabc\n3\n", ":2: 'abc' is not a number"},
      {"1.5x\n2\n", ":1: '1.5x' is not a number"},
      {"\u20135\n2\n", ":1: '\\xe2\\x80\\x935' is not a number"},
      {"about 1.5\n2\n", ":1: 'about' is not a number; if this is a title"},
      {"value\nabout 1\n2\n", ":2: 'about' is not a number"},
      {"value\n\uFF11\n2\n", ":2: '\\xef\\xbc\\x91' is not a number"},
      {"value\n\"\"\n2\n", ":2: a value is missing"},
      {"NA\n2\n", ":1: 'NA' is not a number"},
      {"1\n#N/A\n3\n", ":2: '#N/A' is not a number"},
      {"1.#INF\n", ":1: '1.#INF' is not a number"},
      {"1\n2e\n", ":2: '2e' is not a number"},
      {"1 - 2\n", ":1: '-' is not a number"},
      {"x,1,2\n4,5,6\n", ":1: 'x' is not a number"},
      {"a\nb\nc\n1\n", ":3: 'c' is not a number"},
      {"1e999\n", ":1: '1e999' is beyond the range of f64"},
      {"", ": the file holds no numbers"},
      {"# nothing\nvalue\n", ": the file holds no numbers"},
      {"1\n2\0\0"s, "binary or damaged"},
      {"\xFF\xFE\x31", "truncated"},
      {"PK\x03\x04", "archive"},
  };
  for (const auto& each : cases) {
    INFO(each.first);
    const std::string error = harness::error_of([&] { read(each.first); });
    harness::check_contains(error, "x.txt:");
    harness::check_contains(error, each.second);
  }
}
