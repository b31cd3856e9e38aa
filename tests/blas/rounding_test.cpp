// Correct rounding, against MPFR, at lengths on both sides of each change of path, and from any
// thread in any floating-point mode.

#include <doctest/doctest.h>
#include <mpfr.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cmath>
#include <random>
#include <thread>

#include "support.hpp"

namespace tests {
namespace {

/// A sum of products, with bits enough to hold it exactly.
class exact {
 public:
  exact() {
    mpfr_inits2(1024, sum_, term_, nullptr);
    mpfr_set_zero(sum_, 1);
  }
  exact(const exact&) = delete;
  exact& operator=(const exact&) = delete;
  ~exact() { mpfr_clears(sum_, term_, nullptr); }

  void add(double x, double y = 1) {
    mpfr_set_d(term_, x, MPFR_RNDN);
    mpfr_mul_d(term_, term_, y, MPFR_RNDN);
    mpfr_add(sum_, sum_, term_, MPFR_RNDN);
  }
  void take_root() { mpfr_sqrt(sum_, sum_, MPFR_RNDN); }

  template <class R>
  [[nodiscard]] R round() const {
    return std::is_same_v<R, float> ? mpfr_get_flt(sum_, MPFR_RNDN) : mpfr_get_d(sum_, MPFR_RNDN);
  }

 private:
  mpfr_t sum_, term_;
};

/// 2n reals each, which also serve as n complex numbers, and the right answers for them.
template <class R>
struct problem {
  int n;
  std::vector<R> x, y;
  R dot, cross, nrm2, asum;
  double wide_dot;
  float dot_less_itself;

  /// If `cancels`, the halves differ only in sign, but for one tiny element.
  problem(int size, bool cancels) : n{size} {
    std::mt19937_64 random(n);
    const auto draw = [&] {
      const R fraction = std::uniform_real_distribution<R>{-1, 1}(random);
      return std::ldexp(fraction, cancels ? static_cast<int>(random() % 50) : 0);
    };
    for (int i = 0; i < 2 * n; ++i) {
      const bool mirrors = cancels && i >= n;
      x.push_back(mirrors ? -x[i - n] : draw());
      y.push_back(mirrors ? y[i - n] : draw());
    }
    if (cancels) x[0] = R{1e-20F}, x[n] = 0;
    exact products, crossed, squares, magnitudes;
    for (int i = 0; i < 2 * n; ++i) {
      products.add(x[i], y[i]);
      crossed.add(i % 2 == 0 ? x[i] : -x[i], y[i ^ 1]);
      squares.add(x[i], x[i]);
      magnitudes.add(std::abs(x[i]));
    }
    squares.take_root();
    dot = products.round<R>(), cross = crossed.round<R>(), wide_dot = products.round<double>();
    nrm2 = squares.round<R>(), asum = magnitudes.round<R>();
    products.add(-dot);
    dot_less_itself = products.round<float>();
  }

  /// The names of the routines that give another answer.
  [[nodiscard]] std::string wrong(place where) const {
    const placed<R> own_x{where, x}, own_y{where, y};
    const R *xs = own_x.data(), *ys = own_y.data();
    const auto* xc = reinterpret_cast<const std::complex<R>*>(xs);
    const auto* yc = reinterpret_cast<const std::complex<R>*>(ys);
    const api f = api::fortran;
    std::string names;
    if (tests::dot(f, "", 2 * n, xs, 1, ys, 1) != dot) names += " dot";
    if (tests::dot(f, "", 2 * n, xs, -1, ys, -1) != dot) names += " backward dot";
    if (tests::dot(f, "c", n, xc, 1, yc, 1) != std::complex{dot, cross}) names += " dotc";
    if (norm(f, "nrm2", 2 * n, xs, 1) != nrm2) names += " nrm2";
    if (norm(f, "nrm2", n, xc, 1) != nrm2) names += " complex nrm2";
    if (norm(f, "asum", 2 * n, xs, 1) != asum) names += " asum";
    if (norm(f, "asum", n, xc, 1) != asum) names += " complex asum";
    if constexpr (std::is_same_v<R, float>) {
      if (blas<double>(f, "dsdot", 2 * n, xs, 1, ys, 1) != wide_dot) names += " dsdot";
      if (blas<float>(f, "sdsdot", 2 * n, -dot, xs, 1, ys, 1) != dot_less_itself) {
        names += " sdsdot";
      }
    }
    return names;
  }
};

void check_rounding(place where) {
  for (const int n : {1, 5, 15, 16, 33, 500, 8192, 8193, 100'003}) {
    for (const bool cancels : {false, true}) {
      INFO("n=", n, " cancels=", cancels);
      CHECK(problem<float>{n, cancels}.wrong(where) == "");
      CHECK(problem<double>{n, cancels}.wrong(where) == "");
    }
  }
}

void check_threads(place where) {
  const problem<double> problems[] = {{5, false}, {50, true}, {9000, false}, {40'000, true}};
  std::atomic<int> right{0};
  constexpr int threads = 8;
  constexpr int calls = 20;
  {
    std::vector<std::jthread> running(threads);
    for (int t = 0; t < threads; ++t) {
      running[t] = std::jthread{[&, t] {
        for (int k = 0; k < calls; ++k) right += problems[(t + k) % 4].wrong(where).empty() ? 1 : 0;
      }};
    }
  }
  CHECK(right == threads * calls);
}

TEST_CASE("dots and norms are correctly rounded") { check_rounding(place::host); }
TEST_CASE("dots and norms are correctly rounded [gpu]") { check_rounding(place::device); }
TEST_CASE("threads that call at once each get the right answers") { check_threads(place::host); }
TEST_CASE("threads that call at once each get the right answers [gpu]") {
  check_threads(place::device);
}

TEST_CASE("nrm2 neither overflows nor underflows") {
  for (const double unit : {0x1p1000, 0x1p-520, 0x1p-1074}) {
    const double x[] = {3 * unit, 4 * unit};
    CHECK(norm(api::cblas, "nrm2", 2, x, 1) == 5 * unit);
  }
}

TEST_CASE("a tie goes to the even neighbour, unless a far smaller term breaks it") {
  const double x[] = {1, 0x1p-53, 0x1p-200};
  const double odd[] = {1 + 0x1p-52, 0x1p-53};
  const float y[] = {1, 0x1p-24F, 0x1p-100F};
  CHECK(norm(api::cblas, "asum", 2, x, 1) == 1);
  CHECK(norm(api::cblas, "asum", 2, odd, 1) == 1 + 0x1p-51);
  CHECK(norm(api::cblas, "asum", 3, x, 1) == 1 + 0x1p-52);
  CHECK(norm(api::cblas, "asum", 2, y, 1) == 1);
  CHECK(norm(api::cblas, "asum", 3, y, 1) == 1 + 0x1p-23F);
}

TEST_CASE("products that underflow are not taken for zeros") {
  for (const int n : {8, 1000}) {
    const std::vector<double> zeros(n), tiny(n, 0x1p-538), minus_ones(n, -1);
    const auto dot_of = [n](const auto& x, const auto& y) {
      return dot(api::cblas, "", n, x.data(), 1, y.data(), 1);
    };
    CHECK(dot_of(tiny, tiny) == std::ldexp(n, -1076));
    CHECK((dot_of(zeros, tiny) == 0 && !std::signbit(dot_of(zeros, tiny))));
    CHECK((dot_of(zeros, minus_ones) == 0 && std::signbit(dot_of(zeros, minus_ones))));
    CHECK(norm(api::cblas, "nrm2", n, zeros.data(), 1) == 0);
  }
}

TEST_CASE("the caller's rounding mode changes nothing, and stays") {
  const problem<double> given{5, false};
  const double tiny = 0x1p-60;
  double y = 1;
  std::fesetround(FE_UPWARD);
  const std::string wrong = given.wrong(place::host);
  blas(api::cblas, "daxpy", 1, 1.0, &tiny, 1, &y, 1);
  volatile double afterwards = 1;
  afterwards = afterwards + tiny;
  std::fesetround(FE_TONEAREST);
  CHECK(wrong == "");
  CHECK(y == 1);
  CHECK((afterwards > 1));
}

TEST_CASE("a call may come while its thread ends") {
  struct last_words {
    const problem<double>& given;
    std::string& wrong;
    ~last_words() { wrong = given.wrong(place::host); }
  };
  const problem<double> given{50, true};
  std::string early = "not called", late = early;
  std::thread{[&] {
    thread_local const last_words made_first{given, late};
    early = given.wrong(place::host);
  }}.join();
  CHECK(early == "");
  CHECK(late == "");
}

}  // namespace
}  // namespace tests
