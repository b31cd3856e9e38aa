#pragma once
// Copies elements from one layout and type to another, on the host or on a device.

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "layout.hpp"

namespace twinvec::python {

struct conversion {
  elements from;
  elements to;
  /// If not null, each NaN is counted here and becomes -0, which changes no sum.
  unsigned long long* nans = nullptr;
};

/// The axes are those that `merge_together` leaves. host_convert.cpp has it.
void convert_on_host(const conversion& job, const axes& from, const axes& to);

/// A bool, which any byte but zero makes true.
struct truth {
  std::uint8_t byte;
};

template <class F>
TWINVEC_HOST_DEVICE void with_stored_type(dtype type, const F& f) {
  switch (type) {
    case dtype::boolean: return f(truth{});
    case dtype::int8: return f(std::int8_t{});
    case dtype::uint8: return f(std::uint8_t{});
    case dtype::int16: return f(std::int16_t{});
    case dtype::uint16: return f(std::uint16_t{});
    case dtype::int32: return f(std::int32_t{});
    case dtype::uint32: return f(std::uint32_t{});
    case dtype::int64: return f(std::int64_t{});
    case dtype::uint64: return f(std::uint64_t{});
    case dtype::float16: return f(half{});
    case dtype::bfloat16: return f(bfloat16{});
    case dtype::float32: return f(float{});
    case dtype::float64: return f(double{});
    case dtype::complex64: return f(detail::complex<float>{});
    case dtype::complex128: return f(detail::complex<double>{});
  }
}

template <class To, class From>
TWINVEC_HOST_DEVICE To converted(From x) {
  if constexpr (std::is_same_v<To, From>) {
    return x;
  } else if constexpr (std::is_same_v<From, truth>) {
    return converted<To>(x.byte != 0 ? 1 : 0);
  } else if constexpr (requires { x.re + To::re; }) {
    return {static_cast<decltype(To::re)>(x.re), static_cast<decltype(To::re)>(x.im)};
  } else if constexpr (requires { x.re; }) {
    return converted<To>(x.re);
  } else if constexpr (requires { To::re; }) {
    return {static_cast<decltype(To::re)>(x), 0};
  } else if constexpr (std::is_same_v<To, truth>) {
    return {static_cast<std::uint8_t>(x != 0)};
  } else if constexpr (std::is_class_v<To>) {
    return To{static_cast<double>(x)};
  } else {
    return static_cast<To>(x);  // NOLINT(bugprone-signed-char-misuse): an int8 is a number.
  }
}

// Only the host's arrays may be misaligned.
#ifdef __CUDA_ARCH__
template <class T>
TWINVEC_HOST_DEVICE T load(const char* at) {
  return *reinterpret_cast<const T*>(at);
}
template <class T>
TWINVEC_HOST_DEVICE void store(char* at, T x) {
  *reinterpret_cast<T*>(at) = x;
}
#else
template <class T>
TWINVEC_HOST_DEVICE T load(const char* at) {
  T x;
  std::memcpy(&x, at, sizeof x);
  return x;
}
template <class T>
TWINVEC_HOST_DEVICE void store(char* at, T x) {
  std::memcpy(at, &x, sizeof x);
}
#endif

template <class Value>
TWINVEC_HOST_DEVICE Value twisted(Value x, unsigned twists, unsigned& nans, bool clears_nan) {
  if constexpr (std::is_integral_v<Value>) {
    if ((twists & negated) != 0) x = static_cast<Value>(0 - static_cast<std::uint64_t>(x));
  } else {
    auto z = converted<detail::complex<double>>(x);
    if ((twists & negated) != 0) z = {-z.re, -z.im};
    if ((twists & conjugated) != 0) z.im = -z.im;
    if ((twists & magnitudes) != 0) z.re = __builtin_fabs(z.re);
    if (clears_nan && (z.re != z.re || z.im != z.im)) {
      z = {-0.0, -0.0};
      ++nans;
    }
    x = converted<Value>(z);
  }
  return x;
}

/// Converts up to `Most` elements by way of `Value`, so that each pair of types needs no loop of
/// its own. `from.for_each<T>(count, f)` calls f(i, address of element i), and so does `to`.
/// Returns the number of NaNs cleared.
template <class Value, int Most, class From, class To>
TWINVEC_HOST_DEVICE unsigned convert_run(const conversion& job, int count, const From& from,
                                         const To& to) {
  Value values[Most];
  with_stored_type(job.from.type, [&](auto type) {
    using stored = decltype(type);
    from.template for_each<stored>(
        count, [&](int i, const char* at) { values[i] = converted<Value>(load<stored>(at)); });
  });
  unsigned nans = 0;
  if (const unsigned twists = job.from.twists ^ job.to.twists; twists != 0 || job.nans != nullptr) {
    from.template for_each<Value>(count, [&, clears = job.nans != nullptr](int i, const char*) {
      values[i] = twisted(values[i], twists, nans, clears);
    });
  }
  with_stored_type(job.to.type, [&](auto type) {
    using stored = decltype(type);
    to.template for_each<stored>(count,
                                 [&](int i, char* at) { store(at, converted<stored>(values[i])); });
  });
  return nans;
}

/// Calls `copy` with a value of the elements' type if they keep their bits, or else `convert` with
/// a value of the type that they pass through.
template <class Copy, class Convert>
void choose_way(const conversion& job, const Copy& copy, const Convert& convert) {
  const dtype to = job.to.type;
  if (job.from.type == to && job.from.twists == job.to.twists && job.nans == nullptr) {
    if (to == dtype::complex64) return copy(detail::complex<float>{});
    switch (about(to).bytes) {
      case 1: return copy(std::uint8_t{});
      case 2: return copy(std::uint16_t{});
      case 4: return copy(std::uint32_t{});
      case 8: return copy(std::uint64_t{});
      default: return copy(detail::complex<double>{});
    }
  }
  if (is_complex(to)) return convert(detail::complex<double>{});
  is_floating(to) ? convert(double{}) : convert(std::int64_t{});
}

}  // namespace twinvec::python
