#pragma once
// The kernel of the second pass. Lanes cut their terms into two digits each, and one 16-byte
// addition then takes both to the cell of their limb.

#include "../work.hpp"
#include "cursor.hpp"
#include "digits.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

/// The digits of one sum, on their way to a `fixed_point`.
class digit_cells {
 public:
  static constexpr int most_waiting = 256;
  /// The low half of a product has zero bits that lie below the first digit of a `fixed_point`.
  static constexpr int lowest_exponent = fixed_point::lowest_exponent - fixed_point::digit_bits;

  /// Most terms of a vector go to one cell, so neighbouring lanes get copies of the cells, and do
  /// not wait for each other. For a short vector, clearing those would cost more.
  [[gnu::noinline]] void open(bool is_long) {
    copies_ = is_long ? most_copies : 1;
    copy_offsets_ = (lane_numbers<words>() & (copies_ - 1)) * std::int64_t{sizeof cells_[0]};
    added_ = 0;
    clear();
  }

  /// Makes the terms entries `first` and up of those that wait.
  void put(int first, const digit_pairs& terms) {
    store(waiting_offsets_ + first, terms.limb * std::int64_t{sizeof(pair)} + copy_offsets_);
    // Interleaving within each 16 bytes is cheapest. It puts the even lanes before the odd ones.
    store(waiting_ + first,
          pick<[](int l) { return l % 2 * width + l / 2 * 2; }>(terms.low, terms.high));
    store(waiting_ + first + width / 2,
          pick<[](int l) { return l % 2 * width + l / 2 * 2 + 1; }>(terms.low, terms.high));
  }

  [[gnu::noinline]] void add_waiting(int count, fixed_point& total) {
    if (added_ + count > most_terms * copies_) {
      close(total);
      added_ = 0;
      clear();
    }
    added_ += count;
    for (int first = 0; first < count; first += width) {
      TWINVEC_UNROLLED
      for (int l = 0; l < width; ++l) {
        auto* cell =
            reinterpret_cast<pair*>(reinterpret_cast<char*>(cells_) + waiting_offsets_[first + l]);
        *cell += waiting_[first + l % 2 * (width / 2) + l / 2];
      }
    }
  }

  [[gnu::noinline]] void close(fixed_point& total) const {
    for (int limb = 0; limb < limbs; ++limb) {
      pair lows{};
      pair highs{};
      for (int copy = 0; copy < copies_; ++copy) {
        lows += cells_[copy][limb] & 0xffffffff;
        highs += cells_[copy][limb] >> 32;
      }
      const int digit = limb - 1;
      if (digit >= 0) total.digits[digit] += lows[0];
      total.digits[digit + 1] += highs[0] + lows[1];
      total.digits[digit + 2] += highs[1];
    }
  }

 private:
  using pair = vec<std::int64_t, 2>;
  static constexpr int limbs = 133;
  static constexpr int most_copies = lesser(width, 4);
  /// A term adds at most 2^52 to a cell.
  static constexpr int most_terms = 2047;

  void clear() { __builtin_memset(cells_, 0, sizeof cells_[0] * copies_); }

  alignas(64) pair cells_[most_copies][limbs];
  alignas(64) pair waiting_[most_waiting];
  alignas(64) std::int64_t waiting_offsets_[most_waiting];  ///< Of their cells, in bytes.
  words copy_offsets_;
  int copies_;
  int added_;
};

/// Takes terms as `limbs` do. Lanes that are not `in_use` bring zeros, whose signs must not count.
struct exact_lanes {
  digit_cells* cells;
  int waiting = 0;
  words in_use{};
  words all_signs = ~words{};
  words any_signs{};
  doubles special{};  ///< The sums of the terms that are not finite.

  void add(floats x) { add(convert<double>(x)); }
  void add_product(floats x, floats y) { add(convert<double>(x) * convert<double>(y)); }

  void add(doubles x) {
    note(is_finite(x), x);
    put(x, splat<words>(-digit_cells::lowest_exponent));
  }

  void add_product(doubles x, doubles y) {
    const words is_ordinary = is_finite(x) & is_finite(y);
    note(is_ordinary, x * y);
    const scaled_product product = multiply_exactly(is_ordinary ? x : 0.0, is_ordinary ? y : 0.0);
    put(product.high, product.exponent - digit_cells::lowest_exponent);
    put(product.low, product.exponent - digit_cells::lowest_exponent);
  }

  /// Expanded, because x - y may round or overflow.
  template <class V>
  void add_squared_difference(V x, V y) {
    const auto is_ordinary = is_finite(x) & is_finite(y);
    special += convert<double>(is_ordinary ? V{} : (x - y) * (x - y));
    const V factors[] = {is_ordinary ? x : V{}, is_ordinary ? -y : V{}};
#pragma GCC unroll 1
    for (int k = 0; k < 4; ++k) add_product(factors[k / 2], factors[k % 2]);
  }

  /// The `fixed_point::flag`s of the terms so far.
  [[nodiscard]] unsigned flags() const {
    double sum = 0;
    for (int l = 0; l < width; ++l) sum += special[l];
    if (sum > 0) return fixed_point::saw_plus_infinity;
    if (sum != 0) return sum < 0 ? fixed_point::saw_minus_infinity : fixed_point::saw_nan;
    return (lane_bits(~all_signs) != 0 ? unsigned{fixed_point::saw_plus_sign} : 0U) |
           (lane_bits(any_signs) != 0 ? unsigned{fixed_point::saw_minus_sign} : 0U);
  }

 private:
  void note(words is_ordinary, doubles term) {
    special = is_ordinary ? special : special + term;
    all_signs &= ~in_use | as<words>(term);
    any_signs |= in_use & as<words>(term);
  }

  /// Adds x 2^shift units. What is not finite spoils the digits, which are then ignored.
  void put(doubles x, words shift) {
    const unpacked term = unpack(x);
    const words position = term.exponent + shift;
    cells->put(waiting, cut<32>(term.mantissa, position < 0 ? 0 : position));
    waiting += width;
  }
};

template <class Terms>
void run(exact_range<Terms>& work) {
  constexpr bool splits = Terms::products && std::is_same_v<typename Terms::real, double>;
  constexpr int chunk = digit_cells::most_waiting / Terms::most_per_element / (splits ? 2 : 1);
  constexpr std::int64_t least_long = 2048;
  const Terms terms = work.terms;  // Copies, which no store can alias.
  const cursor<Terms> first{work.data};
  const std::int64_t end = work.end;
  digit_cells cells[Terms::count];
  exact_lanes sums[Terms::count];
  TWINVEC_UNROLLED
  for (int k = 0; k < Terms::count; ++k) {
    cells[k].open(end - work.begin >= least_long);
    sums[k].cells = &cells[k];
  }
  for (std::int64_t start = work.begin; start < end; start += chunk) {
    for_each_vector(start, lesser(start + chunk, end), [&](std::int64_t i, int count) {
      TWINVEC_UNROLLED
      for (exact_lanes& sum : sums) sum.in_use = lane_numbers<words>() < count;
      first.moved(i).template read_ahead<width>();
      first.moved(i).template visit<width>(terms, count, [&](auto... x) {
        if constexpr (cursor<Terms>::gathers) {
          terms.multiply(sums, x...);
        } else {
          terms(sums, x...);
        }
      });
    });
    TWINVEC_UNROLLED
    for (int k = 0; k < Terms::count; ++k) {
      cells[k].add_waiting(std::exchange(sums[k].waiting, 0), work.totals[k]);
    }
  }
  TWINVEC_UNROLLED
  for (int k = 0; k < Terms::count; ++k) {
    cells[k].close(work.totals[k]);
    work.totals[k].flags |= sums[k].flags();
  }
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
