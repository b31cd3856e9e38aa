// Prints a digest of the results of each kind of call on cpu, for seeded data of every type. It
// needs only the library, so it can be built for another processor, whose output must be the same.

#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

#include <twinvec/twinvec.hpp>

namespace tv = twinvec;

namespace {

enum class flavour { ordinary, ties, wide, special };

constexpr std::size_t length = 70'001;  // Enough for two threads.

/// The standard fixes this generator's bits, but not those of its distributions.
class source {
 public:
  std::size_t below(std::size_t bound) { return bits_() % bound; }

  template <class T>
  T element(flavour kind) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(below(2001)) - 1000;
    } else if constexpr (requires { T{}.imag(); }) {
      return {element<typename T::value_type>(kind), element<typename T::value_type>(kind)};
    } else {
      const int reach = std::is_same_v<T, double> ? 1000 : std::is_same_v<T, tv::half> ? 14 : 120;
      const double x = static_cast<double>(static_cast<std::int64_t>(bits_()) >> 10) * 0x1p-53;
      const int exponent = static_cast<int>(below(2 * static_cast<std::size_t>(reach))) - reach;
      if (kind == flavour::special && below(500) == 0) return T(below(2) == 0 ? NAN : INFINITY);
      if (kind == flavour::ties) return T(std::ldexp(std::round(4 * x), below(9) == 0 ? -24 : 0));
      return T(kind == flavour::wide ? std::ldexp(x, exponent) : x);
    }
  }

  template <class T>
  std::vector<T> elements(flavour kind) {
    std::vector<T> x(length);
    for (T& one : x) one = element<T>(kind);
    return x;
  }

 private:
  std::mt19937_64 bits_;
};

/// FNV-1a, over words. A NaN's payload is unspecified.
class digest {
 public:
  template <class T>
  void add(const T& x) {
    if constexpr (requires { x.begin(); }) {
      for (const auto& one : x) add(one);
    } else if constexpr (requires { x.imag(); }) {
      add(x.real());
      add(x.imag());
    } else {
      const auto value = static_cast<double>(x);
      state_ = (state_ ^ (std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value))) * prime;
      state_ ^= state_ >> 32;
    }
  }

  void print(const char* what, const char* type, flavour kind) {
    std::printf("%s %s %d %016llx\n", what, type, static_cast<int>(kind),
                static_cast<unsigned long long>(state_));
  }

 private:
  static constexpr std::uint64_t prime = 0x100000001b3;
  std::uint64_t state_ = 0xcbf29ce484222325;
};

template <class T>
constexpr bool is_complex = requires { T{}.imag(); };

template <class T>
void reduce(tv::context& ctx, const auto& x, const auto& y, digest& results) {
  results.add(tv::sum(ctx, x));
  results.add(tv::dot(ctx, x, y));
  results.add(tv::asum(ctx, x));
  results.add(tv::iamax(ctx, x));
  if constexpr (!std::is_integral_v<T>) {
    results.add(tv::nrm2(ctx, x));
    results.add(tv::distance(ctx, x, y));
    results.add(tv::sum(ctx, tv::skip_nan(x)));
  }
  if constexpr (!is_complex<T>) {
    results.add(tv::mean(ctx, x));
    results.add(tv::min(ctx, x));
    results.add(tv::argmax(ctx, tv::skip_nan(x)));
  }
  if constexpr (!is_complex<T> && !std::is_integral_v<T>) {
    results.add(tv::variance(ctx, x));
    results.add(tv::stddev(ctx, tv::skip_nan(x)));
  }
}

template <class T>
void print_digests(tv::context& ctx, const char* type, flavour kind) {
  using sum = decltype(tv::sum(ctx, std::vector<T>{}));
  source random;
  std::vector<T> x = random.elements<T>(kind);
  std::vector<T> y = random.elements<T>(kind);
  std::vector<sum> sums(length);
  std::vector<int> offsets{0};
  while (offsets.back() < 20'000) {
    offsets.push_back(offsets.back() + static_cast<int>(random.below(12)));
  }
  std::vector<int> indices(length);
  for (int& index : indices) index = static_cast<int>(random.below(300));
  const auto matrix = [](auto& elements, std::size_t width) {
    return tv::matrix_view{elements.data(), (width < 100 ? 9'000 : length) / width, width};
  };

  digest results;
  reduce<T>(ctx, tv::view{x.data(), length}, tv::view{y.data(), length}, results);
  reduce<T>(ctx, tv::view{x.data(), length / 3, 3}, tv::view{y.data(), length / 3}, results);
  results.print("vectors", type, kind);
  for (const std::size_t width : {3, 17, 601}) {
    reduce<T>(ctx, tv::rows(matrix(x, width)), tv::rows(matrix(y, width)), results);
    reduce<T>(ctx, tv::columns(matrix(x, width)), tv::columns(matrix(y, width)), results);
  }
  reduce<T>(ctx, tv::segments(x, offsets), tv::segments(y, offsets), results);
  results.print("batches", type, kind);

  if constexpr (!is_complex<T>) {
    tv::inclusive_scan(ctx, x, sums);
    results.add(sums);
    tv::exclusive_scan(ctx, tv::columns(matrix(x, 17)), tv::columns(matrix(sums, 17)));
    results.add(sums);
    results.print("scans", type, kind);
    tv::scatter_add(ctx, indices, x, sums);
    tv::scatter_add(ctx, tv::view{indices.data(), length / 101}, tv::rows(matrix(x, 101)),
                    tv::rows(matrix(sums, 101)));
    results.add(sums);
    results.print("scatters", type, kind);
  }
  if constexpr (std::is_floating_point_v<T>) {
    const std::size_t rows = offsets.size() - 1;
    const tv::csr_view sparse{rows, std::size_t{300}, offsets, indices, x};
    tv::matvec_subtract(ctx, sparse, tv::view{y.data(), 300}, tv::view{sums.data(), rows});
    results.add(sums);
    tv::matvec(ctx, tv::transposed(sparse), tv::view{y.data(), rows}, tv::view{sums.data(), 300});
    results.add(sums);
    results.print("products", type, kind);
  }

  tv::axpy(ctx, 3, x, y);
  results.add(y);
  tv::multiply(ctx, x, y, y);
  results.add(y);
  results.print("maps", type, kind);
}

}  // namespace

int main() {
  try {
    tv::context ctx{tv::impl::cpu, {.cpu_threads = 2}};
    std::fprintf(stderr, "%s\n", ctx.device_name().c_str());
    for (const flavour kind : {flavour::ordinary, flavour::ties, flavour::wide, flavour::special}) {
      print_digests<float>(ctx, "float", kind);
      print_digests<double>(ctx, "double", kind);
      print_digests<std::complex<float>>(ctx, "complex<float>", kind);
      print_digests<std::complex<double>>(ctx, "complex<double>", kind);
      print_digests<tv::half>(ctx, "half", kind);
      print_digests<tv::bfloat16>(ctx, "bfloat16", kind);
    }
    print_digests<std::int32_t>(ctx, "int32", flavour::ordinary);
    print_digests<std::int64_t>(ctx, "int64", flavour::ordinary);
  } catch (const tv::error& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}
