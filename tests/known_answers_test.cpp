// Cases whose answers do not come from the oracle, so they test it too. A line of a file is
// `operation type expected : x...`, then `; y...` if there is a y, in hexadecimal floats.

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "support/generator.hpp"
#include "support/oracle.hpp"
#include "support/suite.hpp"

namespace tests {

/// The text of cases/hard.txt: generated data, with answers from exact rational arithmetic.
extern const char hard_cases[];

namespace {

struct known_case {
  problem task;
  real expected;
};

real parse_number(const std::string& word) {
  char* end = nullptr;
  const real value = std::strtold(word.c_str(), &end);
  REQUIRE_MESSAGE(*end == '\0', "not a number: ", word);
  return value;
}

known_case parse_case(const std::string& line) {
  std::istringstream words{line};
  std::string name;
  std::string element;
  std::string expected;
  std::string word;
  words >> name >> element >> expected >> word;
  REQUIRE_MESSAGE((word == ":" && (element == "f32" || element == "f64")), "bad line: ", line);
  for (const reduction op : all_reductions) {
    if (name != name_of(op)) continue;
    problem task{op, element == "f32" ? type::f32 : type::f64, {}};
    numbers* values = &task.x;
    while (words >> word) {
      if (word == ";") {
        values = &task.y;
      } else {
        values->emplace_back(parse_number(word));
      }
    }
    return {task, parse_number(expected)};
  }
  FAIL("unknown operation: ", name);
  return {};
}

void check_cases(tv::context& ctx, std::istream& lines) {
  generator random{30};
  std::size_t count = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.empty()) continue;
    auto [task, expected] = parse_case(line);
    ++count;
    check_same({oracle::reduce(task).value_or(nan)}, {expected}, "the oracle on " + line);
    ctx.set_threads_per_block(0);
    check_answer(ctx, task, expected);

    ctx.set_threads_per_block(random.pick(block_sizes));
    random.shuffle(task);
    const layout moved{.offset = random.below(8), .stride = random.one_in(2) ? 1 : -2};
    check_answer(ctx, task, expected, {moved, moved});

    // Zeros would change a mean or a variance, and the sign of -0.
    if (!takes_empty(task.op) || same_bits(expected, -0.0L)) continue;
    random.scatter(task, 100 + random.size(scaled(30'000, 6'000)));
    check_answer(ctx, task, expected);
  }
  CHECK(count > 0);
}

}  // namespace

BACKEND_TEST("the hard cases hold as given, shuffled and scattered among zeros") {
  std::istringstream lines{hard_cases};
  check_cases(ctx, lines);
}

TEST_SUITE_BEGIN("shared files");

BACKEND_TEST("other projects' cases hold as given, shuffled and scattered among zeros") {
  for (const std::string& path : shared_case_files()) {
    INFO(path);
    std::ifstream lines{path};
    check_cases(ctx, lines);
  }
}

TEST_SUITE_END();

}  // namespace tests
