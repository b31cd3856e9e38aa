#pragma once
// Calls BLAS by name, through either interface, on vectors in any kind of memory.

#include <complex>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "../support/gpu.hpp"

namespace tests {

enum class api { fortran, cblas };

/// The routine that a call in this program would reach. Throws unless it is twinvec's.
void* routine(api names, const std::string& name);

template <class T>
using real_of = decltype(std::abs(T{}));
template <class T>
inline constexpr bool is_complex = !std::is_same_v<T, real_of<T>>;

/// s, d, c or z.
template <class T>
std::string letter() {
  const bool single = std::is_same_v<real_of<T>, float>;
  return is_complex<T> ? (single ? "c" : "z") : (single ? "s" : "d");
}

template <api Names, class T>
auto passed(const T& argument) {
  if constexpr (std::is_pointer_v<T> || (Names == api::cblas && std::is_arithmetic_v<T>)) {
    return argument;
  } else {
    return &argument;
  }
}

template <class R = void, class... Arguments>
R blas(api names, const std::string& name, const Arguments&... arguments) {
  const auto call = [&](auto... given) {
    return reinterpret_cast<R (*)(decltype(given)...)>(routine(names, name))(given...);
  };
  return names == api::cblas ? call(passed<api::cblas>(arguments)...)
                             : call(passed<api::fortran>(arguments)...);
}

/// `kind` is "u" or "c", and counts only for complex types.
template <class T>
T dot(api names, const char* kind, int n, const T* x, int incx, const T* y, int incy) {
  if constexpr (is_complex<T>) {
    const std::string name = letter<T>() + "dot" + kind;
    if (names == api::fortran) return blas<T>(names, name, n, x, incx, y, incy);
    T result{-1, -1};
    blas(names, name + "_sub", n, x, incx, y, incy, &result);
    return result;
  } else {
    return blas<T>(names, letter<T>() + "dot", n, x, incx, y, incy);
  }
}

/// `name` is "asum" or "nrm2".
template <class T>
real_of<T> norm(api names, const char* name, int n, const T* x, int incx) {
  const std::string prefix = is_complex<T> ? letter<real_of<T>>() + letter<T>() : letter<T>();
  return blas<real_of<T>>(names, prefix + name, n, x, incx);
}

template <class T>
long iamax(api names, int n, const T* x, int incx) {
  const std::string name = "i" + letter<T>() + "amax";
  return names == api::cblas ? blas<long>(names, name, n, x, incx)
                             : blas<int>(names, name, n, x, incx);
}

/// A copy of some values in one kind of memory.
template <class T>
class placed {
 public:
  placed(place where, std::vector<T> values) : where_{where}, host_{std::move(values)} {
    if (where == place::host) return;
    data_ = static_cast<T*>(gpu::allocate(where, bytes()));
    gpu::copy(data_, host_.data(), bytes());
  }
  placed(const placed&) = delete;
  placed& operator=(const placed&) = delete;
  ~placed() {
    if (where_ != place::host) gpu::release(where_, data_);
  }

  [[nodiscard]] T* data() const { return data_; }

  /// Reads managed memory with no wait, which shows that a call was complete on return.
  const std::vector<T>& values() {
    if (where_ == place::device) {
      gpu::copy(host_.data(), data_, bytes());
    } else if (where_ != place::host) {
      host_.assign(data_, data_ + host_.size());
    }
    return host_;
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return host_.size() * sizeof(T); }

  place where_;
  std::vector<T> host_;
  T* data_ = host_.data();
};

}  // namespace tests
