// sum, dot and stats on files.

#include <cmath>
#include <fstream>
#include <stdexcept>

#include "harness.hpp"

using harness::bytes_of;
using harness::check_contains;
using harness::npy;
using harness::outcome;
using harness::passes;

namespace {

std::string input(const std::string& name, const std::string& bytes) {
  return "--input=" + harness::write_file(name, bytes);
}

/// A little longer than the pieces that the samples take: 2^24, 1, zeros, 1, -2^24. Its sum is 2,
/// but the sums of its pieces, if they were rounded, would add up to 1.
const std::string& large_input() {
  static const std::string flag = [] {
    const std::size_t n = (std::size_t{1} << 24) + 5;
    std::string data = bytes_of<float>({0x1p24F, 1});
    data.resize(sizeof(float) * (n - 2));
    data += bytes_of<float>({1, -0x1p24F});
    return input("large.npy", npy("<f4", '(' + std::to_string(n) + ",)", data));
  }();
  return flag;
}

double certified(const std::string& path, const std::string& name) {
  const std::string label = "# certified " + name + ": ";
  std::ifstream file{path};
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(label)) return std::stod(line.substr(label.size()));
  }
  throw std::runtime_error{path + " has no certified " + name};
}

}  // namespace

ON_EACH_BACK_END("dot reads text and .npy, and cancellation costs it nothing") {
  const std::string x = input("x.txt", "value\n1e200\n0.1\n-1e200\n");
  const std::string y = input("y.npy", npy("<f8", "(3,)", bytes_of<double>({1e200, 3, 1e200})));
  CHECK(passes(impl, {"dot", x, y}).last_line() == "result: 0.30000000000000004");
}

ON_EACH_BACK_END("a large .npy file is mapped, and its pieces do not change the bits") {
  const outcome sum = passes(impl, {"sum", large_input()});
  check_contains(sum.value("input"), "(mapped)");
  CHECK(sum.last_line() == "result: 2");
  CHECK(passes(impl, {"stats", large_input()}).value("sum") == "2");
  CHECK(passes(impl, {"dot", large_input(), large_input(), "--type=f64"}).last_line() ==
        "result: 562949953421314");  // 2^49 + 2
}

TEST_CASE("a terminal shows the progress through a large file") {
  for (const char* name : {"sum", "stats"}) {
    const outcome shown = harness::run({name, "--impl=cpu", "--accuracy=fast", large_input()},
                                       {.variable = {}, .stderr_is_terminal = true});
    CHECK(shown.status == 0);
    check_contains(shown.err, ": 99%");
    CHECK(shown.err.ends_with("\r\033[K"));
  }
}

ON_EACH_BACK_END_WITH_SHARED_DATA("stats reproduces NIST's certified values") {
  for (const std::string name : {"lew", "michelso", "numacc1", "numacc3", "pidigits"}) {
    INFO(name);
    const std::string path = harness::shared_data("nist_" + name + ".txt");
    const outcome stats = passes(impl, {"stats", "--input=" + path});
    const double mean = certified(path, "mean");
    const double stddev = certified(path, "stddev");
    // NIST gives 15 digits. Reading a decimal fraction moves it, and so the deviation, by up to
    // half an ulp of the data.
    const double reading = name == "michelso" || name == "numacc3" ? 0x1p-53 * mean : 0;
    CHECK(std::abs(stats.number("mean") - mean) <= 5e-15 * std::abs(mean));
    CHECK(std::abs(stats.number("stddev") - stddev) <= 5e-15 * stddev + reading);
  }
}

TEST_CASE("stats prints its five lines") {
  const outcome stats = passes("cpu", {"stats", input("x.txt", "2 2 2 -2\n")});
  check_contains(stats.out, "\nn: 4\nsum: 4\nmean: 1\nstddev: 2\nnorm: 4\n");
}

TEST_CASE("a .npy file keeps its type and text is f64, unless --type says otherwise") {
  const std::string floats = input("f.npy", npy("<f4", "(1,)", bytes_of<float>({0.1F})));
  const std::string integers = input("i.npy", npy("<i4", "(1,)", bytes_of<int>({16777217})));
  const std::string text = input("x.txt", "0.1\n");
  CHECK(passes("cpu", {"sum", floats}).value("result") == "0.1");
  CHECK(passes("cpu", {"sum", floats, "--type=f64"}).value("result") == "0.10000000149011612");
  CHECK(passes("cpu", {"sum", integers}).value("result") == "16777217");
  CHECK(passes("cpu", {"sum", text}).value("type") == "f64");
  CHECK(passes("cpu", {"sum", text, "--type=f32"}).value("type") == "f32");
  CHECK(passes("cpu", {"dot", floats, text}).value("type") == "f64");
}

TEST_CASE("infinities, NaN, overflow and underflow pass the checks with either accuracy") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1 inf", "inf"},
      {"inf -inf", "nan"},
      {"1 nan", "nan"},
      {"1e308 1e308", "inf"},
      {"1e308 1e308 -1e308", "1e+308"},
      {"5e-324 5e-324 0", "1e-323"},
      {"1e300 1e150 1 -1e300 -1e150", "1"},
      {"0.1 0.1 0.1", "0.30000000000000004"},
  };
  for (const auto& each : cases) {
    INFO(each.first);
    const std::string x = input("x.txt", each.first);
    CHECK(passes("cpu", {"sum", x}).value("result") == each.second);
    for (const char* accuracy : {"--accuracy=exact", "--accuracy=fast"}) {
      passes("cpu", {"stats", x, accuracy});
      passes("cpu", {"dot", x, x, accuracy});
    }
  }
}
