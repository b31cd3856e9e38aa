// The benchmark on short vectors, where its checks still hold and its times mean nothing.

#include "harness.hpp"

using harness::check_contains;
using harness::check_refusal;
using harness::run;

TEST_CASE("the benchmark checks its results and writes them as JSON") {
  const std::string path = harness::write_file("findings.json", "");
  const harness::outcome timed = run({"benchmark", "--only=cpu", "--n=1024", "--json=" + path});
  INFO(timed.out, timed.err);
  CHECK(timed.status == 0);
  check_contains(timed.out, "tv::cpu fast");
  check_contains(harness::read_file(path), R"("contender": "tv::cpu")");
}

TEST_CASE("the benchmark runs only the trials that --case matches") {
  const harness::outcome timed = run({"benchmark", "--only=cpu", "--n=256", "--case=^dot$|xp"});
  INFO(timed.out, timed.err);
  CHECK(timed.status == 0);
  check_contains(timed.out, "  dot ");
  check_contains(timed.out, "  axpy ");
  CHECK(timed.out.find("  scale ") == std::string::npos);
}

TEST_CASE("the benchmark checks and scores the cpu cases on one thread, and gives their ranges") {
  const std::string path = harness::write_file("cpu_one.json", "");
  const harness::outcome timed = run({"benchmark", "--only=cpu_one", "--n=8192", "--json=" + path});
  INFO(timed.out, timed.err);
  CHECK(timed.status == 0);
  check_contains(timed.out, " passed, 0 failed");
  for (const char* name :
       {"dot of 4096", "dot with a NaN", "dot of orthogonal", "argmax", "matvec rows of 8",
        "matvec 768 columns", "sum of 768 columns", "sum of rows of 32 with NaN",
        "variance of rows of 32", "sum of one-huge segments", "scan of 768 columns", "bf16",
        "wide doubles >= 0.2x", "scan >= 0.6x", "scatter >= 0.3x", "CSR stencil >= 0.4x"}) {
    check_contains(timed.out, name);
  }
  if (timed.out.find("did not load") == std::string::npos) {
    check_contains(timed.out, "openblas_core: ");
    check_contains(timed.out, "dot of floats >= 0.75x");
    check_contains(timed.out, "dot of doubles >= 0.55x");
  }
  const std::string json = harness::read_file(path);
  check_contains(json, R"("seconds_range": [)");
  check_contains(json, R"("ratio_range": [)");
}

TEST_CASE("the benchmark checks the cpu cases on all cores, and does not score them") {
  for (const char* length : {"--n=256", "--n=131072"}) {
    const harness::outcome timed = run({"benchmark", "--only=cpu_all", length});
    INFO(timed.out, timed.err);
    CHECK(timed.status == 0);
    check_contains(timed.out, " passed, 0 failed");
    check_contains(timed.out, "CSR 7-point Laplacian");
    CHECK(timed.out.find("targets: ") == std::string::npos);
  }
}

TEST_CASE("the benchmark runs only the cpu cases that --case and --type match") {
  const harness::outcome timed =
      run({"benchmark", "--only=cpu_one,cpu_all", "--n=256", "--case=^scan$", "--type=f64"});
  INFO(timed.out, timed.err);
  CHECK(timed.status == 0);
  check_contains(timed.out, "checks: 4 passed, 0 failed");  // Two groups of two contenders.
}

TEST_CASE("the benchmark checks and scores its cases" * doctest::skip(harness::skip_gpu())) {
  const std::string path = harness::write_file("cases.json", "");
  const harness::outcome timed = run({"benchmark", "--case=.", "--n=4096", "--json=" + path});
  INFO(timed.out, timed.err);
  CHECK(timed.status == 0);
  check_contains(timed.out, " passed, 0 failed");
  check_contains(timed.out, "gemv 768 columns with NaN");
  check_contains(timed.out, "wide batches >= 0.01x");
  check_contains(harness::read_file(path), R"("beside": "8 dots of normal")");
}

TEST_CASE("the benchmark checks products, joined tensors and skipped NaNs at its least size" *
          doctest::skip(harness::skip_gpu())) {
  const harness::outcome timed =
      run({"benchmark", "--only=sparse,dense,gmres,joined,skip_nan", "--n=256"});
  INFO(timed.out, timed.err);
  CHECK(timed.status == 0);
  check_contains(timed.out, " passed, 0 failed");
  check_contains(timed.out, "CSR power-law, transposed");
  check_contains(timed.out, "GMRES(30) cycle");
  check_contains(timed.out, "dense matvec >= 0.8x");
  check_contains(timed.out, "joined tensors >= 0.3x");
  check_contains(timed.out, "skip_nan >= 0.9x");
}

TEST_CASE("the benchmark sweeps widths and sizes" * doctest::skip(harness::skip_gpu())) {
  const std::string path = harness::write_file("cliffs.json", "");
  const harness::outcome timed =
      run({"benchmark", "--only=cliffs", "--case= (8|4096)( |$)", "--n=4096", "--json=" + path});
  INFO(timed.out, timed.err);
  CHECK(timed.status == 0);
  check_contains(timed.out, " passed, 0 failed");
  check_contains(timed.out, "rows and columns >= 0.4x");
  check_contains(harness::read_file(path), R"("series": "argmax of columns")");
}

TEST_CASE("the benchmark refuses what it cannot run with one line") {
  check_refusal(run({"benchmark", "--n=1"}), "--n must be a number from 256 up");
  check_refusal(run({"benchmark", "--case=("}), "--case must be a regular expression");
  check_refusal(run({"benchmark", "--only=cpu", "--json=."}), "cannot write .");
  check_refusal(run({"benchmark", "--only=cpu", "--n=256", "--type=c32"}), "no trial matches");
  check_refusal(run({"benchmark", "--only=sweep"}, {"CUDA_VISIBLE_DEVICES="}), "need a CUDA GPU");
  check_refusal(run({"benchmark", "--case=gemv"}, {"CUDA_VISIBLE_DEVICES="}), "need a CUDA GPU");
}
