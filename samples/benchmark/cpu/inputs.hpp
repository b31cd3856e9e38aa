#pragma once

#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <typeinfo>
#include <vector>

#include <twinvec/elementwise.hpp>
#include <twinvec/sums.hpp>

#include "../draws.hpp"
#include "../rig.hpp"
#include "../spread.hpp"

namespace benchmark::cpu {

/// Sets `out[i] = element_at(i)` on all cores.
template <class T, class Element>
void generate(tv::view<T> out, Element element_at) {
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < out.size(); ++i) out.data()[i] = static_cast<T>(element_at(i));
}

/// The data of the cases. Each vector is made at its first use, and kept for the next group.
class inputs {
 public:
  static constexpr std::size_t operand_bytes = 128 * mebibyte;

  explicit inputs(host_rig& host) : host_{&host} {}

  /// The elements of an operand, or as many as --n allows.
  template <class T>
  [[nodiscard]] std::size_t length() const {
    return host_->runner().chosen().length<T>(operand_bytes);
  }

  /// The n elements called `name`, which `write` fills in if they are new.
  template <class T, class Write>
  tv::view<const T> kept(const std::string& name, std::size_t n, Write write) {
    const std::string key = name + '/' + typeid(T).name() + '/' + std::to_string(n);
    if (!vectors_.contains(key)) {
      allocation memory = allocate_on_host(n * sizeof(T));
      write(tv::view<T>{reinterpret_cast<T*>(memory.get()), n});
      vectors_.emplace(key, std::move(memory));
    }
    return {reinterpret_cast<const T*>(vectors_.at(key).get()), n};
  }

  /// As `kept`, given each element as a function of its index.
  template <class T, class Element>
  tv::view<const T> generated(const std::string& name, std::size_t n, Element element_at) {
    return kept<T>(name, n, [&](tv::view<T> out) { generate(out, element_at); });
  }

  /// Two operands of standard normal numbers.
  template <class T>
  tv::view<const T> x() {
    return normal<T>(1);
  }
  template <class T>
  tv::view<const T> y() {
    return normal<T>(2);
  }

  template <class T>
  tv::view<const T> ones(std::size_t n) {
    return generated<T>("ones", n, [](std::size_t) { return 1; });
  }

  /// x, with a NaN in the middle.
  template <class T>
  tv::view<const T> with_a_nan() {
    return with_nans<T>("a NaN", [middle = length<T>() / 2](std::size_t i) { return i == middle; });
  }

  /// x, with one NaN in `width` elements on average.
  template <class T>
  tv::view<const T> with_scattered_nans(std::size_t width) {
    return with_nans<T>("a NaN in " + std::to_string(width),
                        [width](std::size_t i) { return random_bits(4, i) % width == 0; });
  }

  /// y, after two rounds of Gram-Schmidt against x.
  template <class T>
  tv::view<const T> orthogonal() {
    return kept<T>("orthogonal", length<T>(), [&](tv::view<T> out) {
      tv::context& ctx = host_->reference();
      tv::copy(ctx, y<T>(), out);
      const T square = tv::dot(ctx, x<T>(), x<T>());
      for (int round = 0; round < 2; ++round) {
        tv::axpy(ctx, -tv::dot(ctx, x<T>(), out) / square, x<T>(), out);
      }
    });
  }

  /// Pairs of x and -x over nearly all exponents, shuffled, and two tiny numbers that make the sum.
  template <class T>
  tv::view<const T> wide() {
    const tv::view<const T> residues = x<T>();
    return generated<T>("wide", residues.size(), [residues](std::size_t i) {
      return wide_element(1, 0, i, residues.size(), std::is_same_v<T, float>,
                          0x1p-100 * residues.data()[i]);
    });
  }

  const std::vector<std::int64_t>& offsets(spread lengths, std::size_t n) {
    std::vector<std::int64_t>& known = offsets_[{lengths, n}];
    if (known.empty()) known = offsets_for(lengths, n);
    return known;
  }

 private:
  template <class T>
  tv::view<const T> normal(std::uint64_t seed) {
    const std::string name = "normal " + std::to_string(seed);
    if constexpr (sizeof(T) < sizeof(float)) {  // Rounding the floats is cheaper than drawing.
      return generated<T>(name, length<T>(), [floats = normal<float>(seed)](std::size_t i) {
        return floats.data()[i % floats.size()];
      });
    } else {
      return generated<T>(name, length<T>(),
                          [seed](std::size_t i) { return standard_normal(seed, i); });
    }
  }

  template <class T, class Test>
  tv::view<const T> with_nans(const std::string& name, Test is_nan) {
    return generated<T>(name, length<T>(), [is_nan, clean = x<T>()](std::size_t i) {
      return is_nan(i) ? NAN : clean.data()[i];
    });
  }

  host_rig* host_;
  std::map<std::string, allocation> vectors_;
  std::map<std::pair<spread, std::size_t>, std::vector<std::int64_t>> offsets_;
};

}  // namespace benchmark::cpu
