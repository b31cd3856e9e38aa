#pragma once
// What the benchmark needs to know about each element type.

#include <complex>
#include <cstddef>
#include <type_traits>
#include <variant>

#include <twinvec/half.hpp>

namespace benchmark {

namespace tv = twinvec;

template <class T>
inline constexpr const char* type_name = nullptr;
template <>
inline constexpr const char* type_name<float> = "f32";
template <>
inline constexpr const char* type_name<double> = "f64";
template <>
inline constexpr const char* type_name<std::complex<float>> = "c32";
template <>
inline constexpr const char* type_name<std::complex<double>> = "c64";
template <>
inline constexpr const char* type_name<tv::half> = "f16";
template <>
inline constexpr const char* type_name<tv::bfloat16> = "bf16";

/// An element is made of real parts: two if it is complex, else one.
template <class T>
struct parts_of {
  using type = T;
  static constexpr std::size_t count = 1;
};

template <class T>
struct parts_of<std::complex<T>> {
  using type = T;
  static constexpr std::size_t count = 2;
};

template <class T>
using part_t = typename parts_of<T>::type;

template <class T>
inline constexpr bool is_complex = parts_of<T>::count == 2;

using part_pointer = std::variant<float*, double*, tv::half*, tv::bfloat16*>;

}  // namespace benchmark
