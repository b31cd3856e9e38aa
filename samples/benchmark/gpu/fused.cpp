// Steps of Krylov solvers in one pass, beside the separate cuBLAS calls that they replace.

#include <array>

#include <twinvec/fused.hpp>

#include "../operations.hpp"
#include "trials.hpp"

namespace benchmark {
namespace {

constexpr std::size_t dot_count = 8;
/// The rig has three vectors, so the others are cut out of y and z.
constexpr std::size_t cuts_per_vector = dot_count / 2;

/// The eight vectors that x is multiplied with: four in the memory of y, and four in that of z.
template <class T>
std::array<tv::view<T>, dot_count> basis_in(const operands<T>& v) {
  const std::size_t n = v.x.size();
  std::array<tv::view<T>, dot_count> basis;
  for (std::size_t k = 0; k < dot_count; ++k) {
    basis[k] = {(k < cuts_per_vector ? v.y : v.z).data() + k % cuts_per_vector * n, n};
  }
  return basis;
}

template <class T>
void time_dots(gpu_rig& gpu, std::size_t n) {
  const reduction<T> fused = [](auto& ctx, auto& v, auto out) {
    tv::dots(ctx, v.x, basis_in(v), out);
  };
  const operands<T> v = gpu.vectors<T>(n);
  const auto separate = [=, blas = gpu.device_pointer_blas<T>()](T* out) {
    for (const tv::view<T> y : basis_in(v)) blas.dot(v.x, y, out++);
  };
  const answer expected = answer_for(gpu, fused, n, terms::up_to_one, dot_count);
  run_trial<T>(gpu, "8 dots", n, 1 + dot_count,
               twinvec_reductions(gpu, modes::exact_and_fast, fused, n, expected),
               {queued<T>(gpu, "cuBLAS", expected, separate)});
}

/// The step of conjugate gradients: y = a x + y, and the new y times itself. The sum takes in every
/// element of the new y, so it checks them too.
template <class T>
void time_axpy_dot(gpu_rig& gpu, std::size_t n, const recipe& first_y) {
  const reduction<T> fused = [](auto& ctx, auto& v, auto out) {
    tv::axpy_dot(ctx, alpha<T>, v.x, v.y, v.y, out);
  };
  const operands<T> v = gpu.vectors<T>(n);
  const auto separate = [=, &gpu](T* out) {
    gpu.host_pointer_blas<T>().axpy(alpha<T>, v.x, v.y);
    gpu.device_pointer_blas<T>().dot(v.y, v.y, out);
  };
  const answer expected = answer_for(gpu, fused, n, terms::never_cancel);
  std::vector<contender> field = twinvec_reductions(gpu, modes::exact_and_fast, fused, n, expected);
  field.push_back(queued<T>(gpu, "cuBLAS", expected, separate));
  for (contender& entry : field) {
    entry.check = [=, &gpu, check = std::move(entry.check)] {
      gpu.fill_parts(v.y.data(), n, first_y);
      return check();
    };
  }
  run_trial<T>(gpu, "axpy_dot", n, 3, field);
}

}  // namespace

void time_fused(gpu_rig& gpu) {
  gpu.runner().for_types<float, double>([&]<class T>() {
    const std::size_t n = gpu.runner().chosen().length<T>();
    const recipe y{.seed = 2};
    gpu.fill_inputs<T>(n, {.seed = 1}, y);
    gpu.fill_mirrored(&operands<T>::z, n, {.seed = 3});
    time_dots<T>(gpu, n / cuts_per_vector);
    time_axpy_dot<T>(gpu, n, y);
  });
}

}  // namespace benchmark
