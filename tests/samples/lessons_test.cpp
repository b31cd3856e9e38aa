// The samples that make their own data. A start on a GPU is slow, so each run tests several flags.

#include <algorithm>

#include "harness.hpp"

using harness::check_contains;
using harness::outcome;
using harness::passes;

ON_EACH_BACK_END("hello has each thread report its place") {
  const outcome hello = passes(impl, {"hello", "--blocks=4", "--threads=6"});
  CHECK(std::count(hello.out.begin(), hello.out.end(), '\n') == 24 + 3);
  check_contains(hello.out, "grid size 4, block 2, block size 6, thread 5, global index 17\n");
}

ON_EACH_BACK_END("vector_add adds 512 elements, and times each step") {
  const outcome added = passes(impl, {"vector_add"});
  CHECK(added.value("n") == "512");
  CHECK(added.value("L2 error") == "0");
  for (const char* step :
       {"serial time", "copy time, to the device", "kernel time", "copy time, from the device"}) {
    check_contains(added.value(step), " ms");
  }
}

ON_EACH_BACK_END("vector_add takes a block size and managed memory, and lists its result") {
  const outcome added = passes(impl, {"vector_add", "--n=3500", "--threads=1000", "--init=count",
                                      "--memory=managed", "--type=f64", "--print"});
  std::string expected = "2";
  for (int i = 2; i <= 3500; ++i) expected += ' ' + std::to_string(2 * i);
  CHECK(added.value("z") == expected);
  check_contains(added.value("launch"), impl == "raw" ? "4 blocks of 1000 threads" : "raw alone");
}

ON_EACH_BACK_END("scale and saxpy print their results") {
  CHECK(passes(impl, {"scale"}).value("x") == "0 2 4 6 8 10 12 14 16 18");
  const std::string y = passes(impl, {"saxpy"}).value("y");
  CHECK(y.starts_with("0 0.5 1 1.5 "));
  CHECK(y.ends_with(" 23 23.5"));
}

ON_EACH_BACK_END("sum and dot end with their result") {
  CHECK(passes(impl, {"sum"}).last_line() == "result: 2016");
  const outcome dot = passes(impl, {"dot", "--threads=7"});
  CHECK(dot.last_line() == "result: 85344");
  if (impl == "raw") CHECK(dot.value("launch") == "10 blocks of 7 threads");
}

ON_EACH_BACK_END("a long f32 dot product is the nearest float, and a fast one passes its check") {
  const unsigned long long sum_of_squares = 999999ULL * 1000000 * 1999999 / 6;
  const auto nearest = static_cast<float>(sum_of_squares);
  CHECK(std::stof(passes(impl, {"dot", "--n=1e6"}).value("result")) == nearest);
  const outcome fast = passes(impl, {"dot", "--n=1e6", "--accuracy=fast"});
  CHECK(fast.number("result") == doctest::Approx(nearest).epsilon(1e-3));
}

ON_EACH_BACK_END("streams gives each job its own sum") {
  const outcome jobs = passes(impl, {"streams", "--n=1000", "--streams=3"});
  CHECK(jobs.value("sum 0") == "499500");
  CHECK(jobs.value("sum 2") == "501500");
  check_contains(jobs.value("one after another"), " ms");
  check_contains(jobs.value("at once"), " ms");
}

ON_EACH_BACK_END("same_bits finds one exact sum and several plain ones") {
  const outcome sums = passes(impl, {"same_bits", "--n=100000", "--type=f64"});
  CHECK(sums.value("different results, exact") == "1");
  CHECK(sums.number("different results, plain") > 1);
}

TEST_CASE("same_bits runs every back end that it can, and names the others") {
  const outcome sums = harness::run({"same_bits", "--n=100000"});
  REQUIRE(sums.status == 0);
  CHECK(sums.value("different results, exact") == "1");
  check_contains(sums.out, "impl: cpu\n");
  check_contains(sums.out, harness::skip_gpu() ? "skipped: raw" : "raw, blocks of 1024");
  check_contains(sums.out, harness::skip_gpu() ? "skipped: thrust" : "impl: thrust");
}

TEST_CASE("reduction_steps checks and times eight steps" * doctest::skip(harness::skip_gpu())) {
  check_contains(passes("raw", {"reduction_steps", "--n=3000003"}).out,
                 "\n8     twinvec::sum, raw, exact");
  check_contains(passes("thrust", {"reduction_steps", "--n=1001", "--type=f64"}).out,
                 "\n8     twinvec::sum, thrust, exact");
}

TEST_CASE("the samples take no elements and one element, in both types") {
  for (const char* name : {"vector_add", "scale", "saxpy", "dot", "sum", "streams", "same_bits"}) {
    passes("cpu", {name, "--n=0", "--type=f32"});
    passes("cpu", {name, "--n=1", "--type=f64", "--accuracy=fast"});
  }
}

TEST_CASE("without --impl a sample takes the library's default") {
  CHECK(harness::run({"scale"}).value("impl") == (harness::skip_gpu() ? "cpu" : "raw"));
  CHECK(harness::run({"scale"}, {"TWINVEC_IMPL=cpu"}).value("impl") == "cpu");
  CHECK(harness::run({"scale", "--impl=cpu"}, {"TWINVEC_IMPL=foo"}).status == 0);
}
