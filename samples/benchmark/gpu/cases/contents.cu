#include "contents.hpp"

#include <cmath>
#include <numbers>

#include "../../draws.hpp"
#include "../launch.cuh"

namespace benchmark {
namespace {

struct position {
  std::size_t line;
  std::size_t index;
  std::size_t length;
};

__device__ position position_of(const lines& shape, std::size_t element) {
  const std::size_t row = element / shape.width;
  const std::size_t column = element % shape.width;
  if (shape.into == cut::columns) return {column, row, shape.height};
  if (shape.into != cut::segments) return {row, column, shape.width};

  const auto offset = [&](std::size_t k) { return static_cast<std::size_t>(shape.offsets[k]); };
  std::size_t segment = 0;
  for (std::size_t too_far = shape.segment_count; too_far - segment > 1;) {
    const std::size_t middle = (segment + too_far) / 2;
    (offset(middle) <= element ? segment : too_far) = middle;
  }
  return {segment, element - offset(segment), offset(segment + 1) - offset(segment)};
}

struct generator {
  lines shape;
  std::size_t parts;
  content data;
  std::uint64_t seed;

  [[nodiscard]] __device__ double part(std::size_t i, bool for_floats) const {
    if (data == content::ones) return i % parts == 0 ? 1 : 0;
    if (data == content::constant) return 0.1;
    const double normal = standard_normal(seed, i);
    if (data == content::normal || data == content::centred) return normal;
    if (data == content::probabilities) return exp(5 * normal - 20);
    if (data == content::one_percent_nans) return random_bits(~seed, i) % 100 == 0 ? NAN : normal;

    const position at = position_of(shape, i);
    const std::uint64_t draw = random_bits(~seed, data == content::scattered_nans ? i : at.line);
    if (data == content::sine) {
      constexpr double angle = 100 * 2 * std::numbers::pi;
      return sin(angle * static_cast<double>(at.index) / static_cast<double>(at.length));
    }
    if (data == content::weights) {
      return 0.75 + uniform(seed, shuffled_in_line(at.index, at.length) / 2) / 4;
    }
    if (data == content::wide) {
      return wide_element(seed, draw, at.index, at.length, for_floats, 0x1p-100 * normal);
    }
    if (at.index != draw % at.length) return normal;
    return data == content::an_infinity ? INFINITY : NAN;
  }
};

template <class T>
__global__ void content_kernel(std::size_t count, T* parts, generator source) {
  const std::size_t i = grid_thread();
  if (i < count) parts[i] = static_cast<T>(source.part(i, std::is_same_v<T, float>));
}

template <class T>
__global__ void centring_kernel(std::size_t count, T* x, lines shape, const T* sums) {
  const std::size_t i = grid_thread();
  if (i >= count) return;
  const position at = position_of(shape, i);
  x[i] -= sums[at.line] / static_cast<T>(at.length);
}

}  // namespace

void write_content(cudaStream_t stream, part_pointer first, std::size_t parts, const lines& shape,
                   content data, std::uint64_t seed) {
  const generator source{shape, parts, data, seed};
  std::visit(
      [&]<class T>(T* numbers) {
        launch(stream, content_kernel<T>, shape.elements() * parts, numbers, source);
      },
      first);
}

void subtract_means(cudaStream_t stream, part_pointer first, const lines& shape, const void* sums) {
  const auto subtract = [&]<class T>(T* x) {
    launch(stream, centring_kernel<T>, shape.elements(), x, shape, static_cast<const T*>(sums));
  };
  if (std::holds_alternative<float*>(first)) {
    subtract(std::get<float*>(first));
  } else {
    subtract(std::get<double*>(first));
  }
}

}  // namespace benchmark
