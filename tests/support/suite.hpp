#pragma once
// How a case is declared, and how much work it does. main.cpp decides what this run can hold from
// the back end at the end of a case's name, and from the name of its doctest suite:
//
//   host           needs no back end
//   shared files   reads data that is kept outside the project
//   huge...        passes 2^31 elements, or a hundred million
//   stress...      runs thousands of calls
//   failing...     makes a CUDA call fail on purpose
//   ...card        needs a real GPU; "large card" needs one with 20 GiB free

#include <doctest/doctest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <twinvec/context.hpp>

namespace tv = twinvec;

namespace tests {

inline constexpr std::int64_t mebibyte = 1 << 20;

/// Whether `raw` and `thrust` run on a real GPU.
bool on_card();

/// Whether TWINVEC_TEST_SCALE is "small", for runs under compute-sanitizer.
bool small_scale();

/// `reduced` on the host stand-in and at the small scale, else `full`.
std::size_t scaled(std::size_t full, std::size_t reduced);

/// Whether to leave out the next check. At the small scale a case runs only its 1st, 8th, 64th...
bool thinned_out();

/// Turns thinning off for this case, because its checks are what reaches every kernel.
void keep_every_check();

/// Fails the case, and ends it at the third time so that one fault does not flood the output.
void report_mismatch(const std::string& message);

/// The files of known answers that are kept outside the project: cases/*.txt in TWINVEC_SHARED_DIR,
/// or else in ../shared. hard.txt is left out, since the program holds a copy.
std::vector<std::string> shared_case_files();

/// Runs a case's body with a new context. Each program defines it beside its `main`.
void run_on(tv::impl backend, void (*body)(tv::context&));

}  // namespace tests

#define TWINVEC_CASE_ON(backend, name, body) \
  TEST_CASE(name " [" #backend "]") { tests::run_on(tv::impl::backend, body); }

#define TWINVEC_GPU_CASES(name, body) \
  static void body(tv::context&);     \
  TWINVEC_CASE_ON(raw, name, body)    \
  TWINVEC_CASE_ON(thrust, name, body) \
  static void body(tv::context& ctx)

#define TWINVEC_ALL_CASES(name, body) \
  static void body(tv::context&);     \
  TWINVEC_CASE_ON(cpu, name, body)    \
  TWINVEC_CASE_ON(raw, name, body)    \
  TWINVEC_CASE_ON(thrust, name, body) \
  static void body(tv::context& ctx)

/// One body, which sees `ctx`, as a case for each back end.
#define BACKEND_TEST(name) TWINVEC_ALL_CASES(name, DOCTEST_ANONYMOUS(body_))

/// The same for `raw` and `thrust` alone.
#define GPU_TEST(name) TWINVEC_GPU_CASES(name, DOCTEST_ANONYMOUS(body_))
