#pragma once
// The element types of Python's arrays, and NumPy's rules for them.

#include <cstdint>
#include <optional>
#include <string_view>

#include <twinvec/detail/api/element.hpp>

namespace twinvec::python {

/// In the order in which NumPy promotes.
enum class dtype {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  complex64,
  complex128
};

enum class kind { boolean, integer, real, complex };

struct dtype_facts {
  const char* name;
  int bytes;
  int digits;  ///< Every integer of so many bits is a value of the type.
  python::kind kind;
  bool is_signed;
  /// The narrowest type that the library has for its values. That of uint64 has only its bits.
  dtype working;
  detail::element element;
};

inline constexpr dtype_facts all_dtypes[] = {
    {"bool", 1, 1, kind::boolean, false, dtype::int32, detail::other},
    {"int8", 1, 7, kind::integer, true, dtype::int32, detail::other},
    {"uint8", 1, 8, kind::integer, false, dtype::int32, detail::other},
    {"int16", 2, 15, kind::integer, true, dtype::int32, detail::other},
    {"uint16", 2, 16, kind::integer, false, dtype::int32, detail::other},
    {"int32", 4, 31, kind::integer, true, dtype::int32, detail::i32},
    {"uint32", 4, 32, kind::integer, false, dtype::int64, detail::other},
    {"int64", 8, 63, kind::integer, true, dtype::int64, detail::i64},
    {"uint64", 8, 64, kind::integer, false, dtype::int64, detail::other},
    {"float16", 2, 11, kind::real, true, dtype::float16, detail::f16},
    {"bfloat16", 2, 8, kind::real, true, dtype::bfloat16, detail::bf16},
    {"float32", 4, 24, kind::real, true, dtype::float32, detail::f32},
    {"float64", 8, 53, kind::real, true, dtype::float64, detail::f64},
    {"complex64", 8, 24, kind::complex, true, dtype::complex64, detail::c32},
    {"complex128", 16, 53, kind::complex, true, dtype::complex128, detail::c64}};

inline constexpr int widest_element_bytes = 16;

constexpr const dtype_facts& about(dtype type) { return all_dtypes[static_cast<int>(type)]; }
constexpr bool is_floating(dtype type) { return about(type).kind >= kind::real; }
constexpr bool is_complex(dtype type) { return about(type).kind == kind::complex; }
constexpr bool is_short(dtype type) { return type == dtype::float16 || type == dtype::bfloat16; }

/// The first type that `matches`.
template <class Test>
constexpr std::optional<dtype> find_dtype(const Test& matches) {
  for (const dtype_facts& facts : all_dtypes) {
    if (const auto type = static_cast<dtype>(&facts - all_dtypes); matches(type)) return type;
  }
  return std::nullopt;
}

constexpr std::optional<dtype> dtype_named(std::string_view name) {
  return find_dtype([&](dtype type) { return about(type).name == name; });
}

/// Whether NumPy calls the cast safe. It says so of 64-bit integers to float64 too, where the
/// values must then be checked.
constexpr bool holds(dtype to, dtype from) {
  const dtype_facts& wide = about(to);
  const dtype_facts& narrow = about(from);
  if (wide.kind < narrow.kind || (narrow.is_signed && !wide.is_signed)) return false;
  if (is_short(to) && is_short(from)) return to == from;
  return wide.digits >= narrow.digits || wide.digits == about(dtype::float64).digits;
}

constexpr dtype promoted(dtype a, dtype b) {
  return find_dtype([&](dtype type) { return holds(type, a) && holds(type, b); })
      .value_or(dtype::complex128);
}

/// With a Python number, which takes the array's type unless it is of a higher kind.
constexpr dtype promoted_with_number(dtype array, dtype number) {
  if (about(number).kind <= about(array).kind) return array;
  return is_floating(array) ? promoted(array, dtype::complex64) : number;
}

/// 16-bit inputs give float32.
constexpr dtype widened(dtype type) { return is_short(type) ? dtype::float32 : type; }

constexpr dtype sum_type(dtype type) {
  if (is_floating(type)) return widened(type);
  return about(type).is_signed || type == dtype::boolean ? dtype::int64 : dtype::uint64;
}

constexpr dtype mean_type(dtype type) { return is_floating(type) ? widened(type) : dtype::float64; }

/// Of a real or an imaginary part.
constexpr dtype part_type(dtype type) {
  if (!is_complex(type)) return type;
  return type == dtype::complex64 ? dtype::float32 : dtype::float64;
}

}  // namespace twinvec::python
