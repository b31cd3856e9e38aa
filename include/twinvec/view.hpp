#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace twinvec {

/// Elements that somebody else owns, in device, managed, pinned or ordinary host memory.
/// Element `i` is `pointer[i * stride]`; the stride may be negative, and zero for inputs.
template <class T>
class view {
 public:
  using value_type = std::remove_cv_t<T>;

  constexpr view() = default;

  /// The elements must stay alive until the work that uses them has run.
  template <std::integral Size, std::integral Stride = int>
  constexpr view(T* pointer, Size size, Stride stride = 1)
      : pointer_{pointer},
        size_{static_cast<std::size_t>(size)},
        stride_{static_cast<std::ptrdiff_t>(stride)} {}

  /// A writable view is also a read-only one.
  template <class U>
    requires std::same_as<const U, T>
  constexpr view(view<U> other) : view{other.data(), other.size(), other.stride()} {}

  /// The address of element 0.
  [[nodiscard]] constexpr T* data() const { return pointer_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr std::ptrdiff_t stride() const { return stride_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }

 private:
  T* pointer_ = nullptr;
  std::size_t size_ = 0;
  std::ptrdiff_t stride_ = 1;
};

}  // namespace twinvec
