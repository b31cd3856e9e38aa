#pragma once
// Access to the operands of a function object, a vector of each at a time.

#include "elements.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

template <class Op, class = typename Op::inputs,
          class = std::make_index_sequence<Op::inputs::count>>
struct cursor;

/// The same element of each operand. Only the terms of a fused call have an output. g++ 12 keeps a
/// variable of this type in registers only if it is not const.
template <class Op, class... In, std::size_t... I>
struct cursor<Op, types<In...>, std::index_sequence<I...>> {
  static constexpr int inputs = sizeof...(In);
  static constexpr bool writes = access<Op>::outputs > 0;
  static constexpr bool gathers = requires { typename Op::index; };

  operands_of<Op> data;

  [[nodiscard]] bool is_contiguous() const {
    return ((data.at[I].stride == 1) && ...) && (!writes || data.at[data.most - 1].stride == 1);
  }

  /// The same, with strides that the compiler knows.
  [[nodiscard]] cursor contiguous() const {
    cursor unit = *this;
    TWINVEC_UNROLLED
    for (strided& operand : unit.data.at) operand.stride = 1;
    return unit;
  }

  /// `elements` further on, and `rows` of the `steps` of the first two inputs.
  [[nodiscard]] cursor moved(std::int64_t elements, std::int64_t rows = 0,
                             const std::int64_t* steps = nullptr) const {
    cursor next = *this;
    (next.template move<In>(I, elements, I < 2 && steps != nullptr ? rows * steps[I] : 0), ...);
    if constexpr (writes) next.template move<typename Op::real>(inputs, elements, 0);
    return next;
  }

  /// For what lies some way after the next `Elements`.
  template <int Elements>
  void read_ahead() const {
    (TWINVEC_SIMD::read_ahead(data.at[I].pointer, Elements * sizeof(In)), ...);
  }

  /// Calls f(elements...) for the next `count` elements, and stores what it returns.
  template <int Lanes>
  void visit(const Op& op, int count, auto f) const {
    if constexpr (gathers) {
      using index = typename Op::index;
      const auto values =
          load_elements<Lanes>(input<typename Op::real>(0), data.at[0].stride, count);
      if (__builtin_constant_p(count) && count == Lanes && data.at[1].stride == 1) {
        return f(values, gather(op.x, op.stride, input<index>(1)));
      }
      alignas(register_bytes) index columns[Lanes];
      store(columns, load_elements<Lanes>(input<index>(1), data.at[1].stride, count));
      const auto factors = gather(op.x, op.stride, in_memory(columns));
      f(values,
        lane_numbers<decltype(bits_of(factors))>() < static_cast<unsigned>(count) ? factors : 0);
    } else if constexpr (writes) {
      store_lanes(static_cast<typename Op::real*>(data.at[inputs].pointer), data.at[inputs].stride,
                  count, f(load_elements<Lanes>(input<In>(I), data.at[I].stride, count)...));
    } else {
      f(load_elements<Lanes>(input<In>(I), data.at[I].stride, count)...);
    }
  }

  /// Calls f(elements...) for this element of `count` rows. A second input is often the same vector
  /// for all.
  template <int Lanes>
  void visit_across(const std::int64_t* steps, int count, auto f) const {
    f((I > 0 && steps[I] == 0 ? repeat_element<Lanes>(input<In>(I))
                              : load_elements<Lanes>(input<In>(I), steps[I], count))...);
  }

 private:
  template <class T>
  [[nodiscard]] const T* input(std::size_t k) const {
    return static_cast<const T*>(data.at[k].pointer);
  }

  template <class T>
  void move(std::size_t k, std::int64_t elements, std::int64_t more) {
    data.at[k].pointer =
        static_cast<T*>(data.at[k].pointer) + (elements * data.at[k].stride + more);
  }
};

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
