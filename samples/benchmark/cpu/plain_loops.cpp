#include "plain_loops.hpp"

#include <algorithm>
#include <numeric>

namespace benchmark::cpu {

template <class T>
void plain_loops<T>::scan(const T* x, tv::view<T> y) {
  std::inclusive_scan(x, x + y.size(), y.data());
}

template <class T>
void plain_loops<T>::scan_columns(const T* x, std::size_t width, tv::view<T> y) {
  T* const sums = y.data();
  std::copy_n(x, width, sums);
  for (std::size_t i = width; i < y.size(); ++i) sums[i] = sums[i - width] + x[i];
}

template <class T>
void plain_loops<T>::scatter_add(const std::int32_t* index, tv::view<const T> x, T* bins) {
  for (std::size_t i = 0; i < x.size(); ++i) bins[index[i]] += x.data()[i];
}

template <class T>
void plain_loops<T>::csr_matvec(const std::int32_t* offsets, const std::int32_t* indices,
                                const T* values, const T* x, tv::view<T> y) {
  for (std::size_t row = 0; row < y.size(); ++row) {
    T sum = 0;
    for (std::int32_t k = offsets[row]; k < offsets[row + 1]; ++k) sum += values[k] * x[indices[k]];
    y.data()[row] = sum;
  }
}

template struct plain_loops<float>;
template struct plain_loops<double>;

}  // namespace benchmark::cpu
