#pragma once
// The accumulator of each kind of fold, with a total in each lane. It has `take`, `merge`,
// `for_each_field`, and `publish`, which writes the lanes to a tile.

#include "sums.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

/// Sums of integers, in digits that have room for the carries of a block.
template <int Digits>
struct integer_lanes {
  static constexpr int fields = Digits;
  using narrow = vec<std::int32_t, width>;
  words digit[Digits]{};

  void add(narrow x) { digit[0] += convert<std::int64_t>(x); }
  void add(words x) { take<0>(x); }
  void add_magnitude(narrow x) { add_magnitude(convert<std::int64_t>(x)); }
  void add_magnitude(words x) { take<0>(x < 0 ? 0 - bits_of(x) : bits_of(x)); }
  void add_product(narrow x, narrow y) { add(convert<std::int64_t>(x) * convert<std::int64_t>(y)); }

  void add_product(words x, words y) {
    take<0>(bits_of(x & low_half) * bits_of(y & low_half));
    take<1>((x & low_half) * (y >> 32));
    take<1>((x >> 32) * (y & low_half));
    take<2>((x >> 32) * (y >> 32));
  }

  void merge(const integer_lanes& other) {
    for_each_field([](words& own, words others) { own += others; }, *this, other);
  }

  static void for_each_field(auto f, auto&... all) {
    TWINVEC_UNROLLED
    for (int k = 0; k < Digits; ++k) f(all.digit[k]...);
  }

  void publish(integer_tile& to, int first) const {
    for (int k = 0; k < to.digits; ++k) store(to.digit[k] + first, k < Digits ? digit[k] : words{});
  }

 private:
  static constexpr std::int64_t low_half = 0xffffffff;

  template <int K>
  void take(auto x) {
    digit[K] += as<words>(x & low_half);
    digit[K + 1] += as<words>(x >> 32);
  }
};

template <class Terms, depth Depth>
auto make_lane_sums() {
  using real = typename Terms::real;
  if constexpr (std::is_integral_v<real>) {
    return integer_lanes<(Terms::products && sizeof(real) == 8 ? 4 : 2)>{};
  } else if constexpr (Depth == depth::plain) {
    return plain_lanes<real>{};
  } else {
    constexpr int quick = std::is_same_v<typename Terms::least_pass, interval> ? 0 : 1;
    return lane_sums<real, Terms::products, quick + (Depth == depth::deep ? 1 : 0)>{};
  }
}

/// For terms. Those with the same kinds of sums share this type, and the code that merges it.
template <class Sums, int Count, bool Skips, int Lanes>
struct term_totals {
  static constexpr int lanes = Lanes;
  static constexpr int fields = Count * Sums::fields + (Skips ? 1 : 0);

  Sums part[Count];
  doubles skipped{};

  Sums& operator[](int k) { return part[k]; }

  /// Returns the outputs, if the terms have any.
  template <class Terms>
  auto take(const Terms& terms, auto, doubles origin, auto... x) {
    if constexpr (Skips) {
      using real = typename Terms::real;
      skipped += convert<double>(terms.leaves_out(x...) ? real{1} : vec<real, width>{});
    }
    if constexpr (requires { terms.origin; }) {
      terms.add_about(*this, x..., origin);
    } else if constexpr (requires { terms.no_factor(); }) {
      terms.multiply(*this, x...);
    } else {
      return terms(*this, x...);
    }
  }

  void merge(const term_totals& other) {
    TWINVEC_UNROLLED
    for (int k = 0; k < Count; ++k) part[k].merge(other.part[k]);
    if constexpr (Skips) skipped += other.skipped;
  }

  static void for_each_field(auto f, auto&... all) {
    TWINVEC_UNROLLED
    for (int k = 0; k < Count; ++k) Sums::for_each_field(f, all.part[k]...);
    if constexpr (Skips) f(all.skipped...);
  }

  void publish(integer_tile& to, int first) const { part[0].publish(to, first); }

  void publish(sum_tile<Count>& to, int first) const {
    for (int k = 0; k < Count; ++k) part[k].publish(to.part[k], first);
    if constexpr (Skips) store(to.skipped + first, skipped);
  }
};

/// For a fold that ranks. Its keys are moved into the range of signed numbers, which every
/// instruction set compares.
template <class Key>
struct best_lanes {
  using ordered = vec<std::make_signed_t<Key>>;
  static constexpr int lanes = lanes_in<ordered>;
  static constexpr int fields = 2;
  static constexpr Key top = Key{1} << (8 * sizeof(Key) - 1);

  ordered key = as<ordered>(splat<vec<Key>>(top));
  ordered index{};

  void take(const auto& fold, ordered at, doubles, auto x) {
    const auto candidate = as<ordered>(fold.rank(x) ^ top);
    index = candidate > key ? at : index;
    key = candidate > key ? candidate : key;
  }

  void merge(const best_lanes& other) {
    const ordered first = other.index < index ? other.index : index;
    index = other.key > key ? other.index : other.key == key ? first : index;
    key = other.key > key ? other.key : key;
  }

  static void for_each_field(auto f, auto&... all) {
    f(all.key...);
    f(all.index...);
  }

  void publish(best_tile<Key>& to, int first) const {
    store(to.key + first, bits_of(key) ^ top);
    store(to.index + first, index);
  }
};

template <class Op, depth Depth>
auto make_totals() {
  if constexpr (requires { typename Op::key; }) {
    return best_lanes<typename Op::key>{};
  } else {
    constexpr int lanes = Depth == depth::plain ? lanes_in<vec<typename Op::real>> : width;
    return term_totals<decltype(make_lane_sums<Op, Depth>()), Op::count, Op::may_skip, lanes>{};
  }
}

template <class Op, depth Depth>
using totals_for = decltype(make_totals<Op, Depth>());

/// Signed integers, one for each lane of some totals.
template <class Totals>
using positions_in = vec<std::conditional_t<Totals::lanes == width, std::int64_t, std::int32_t>>;

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
