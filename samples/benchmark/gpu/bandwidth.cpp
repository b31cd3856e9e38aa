// Every operation on vectors of 1 GiB, where only the use of memory bandwidth counts.

#include <array>

#include <twinvec/extrema.hpp>
#include <twinvec/rotations.hpp>
#include <twinvec/statistics.hpp>

#include "../operations.hpp"
#include "basics.hpp"
#include "trials.hpp"

namespace benchmark {
namespace {

// A true rotation, so that repeated calls keep the size of the data.
template <class T>
constexpr auto cosine = static_cast<part_t<T>>(0.6);
template <class T>
constexpr auto sine = static_cast<part_t<T>>(0.8);
template <class T>
constexpr std::array<T, 5> full_rotation{-1, cosine<T>, -sine<T>, sine<T>, cosine<T>};

/// A trial of `reduce` and, if there is one, a peer.
template <class T, class R>
void time_reduction(gpu_rig& gpu, const char* operation, std::size_t n, std::size_t vectors_moved,
                    double largest_term, reduction<T, R> reduce, const char* peer_name = nullptr,
                    const std::function<void(R*)>& peer = {}) {
  const answer expected = answer_for(gpu, reduce, n, largest_term);
  std::vector<contender> field = twinvec_reductions(gpu, modes::exact, reduce, n, expected);
  if (peer) field.push_back(queued(gpu, peer_name, expected, peer));
  run_trial<T>(gpu, operation, n, vectors_moved, field);
}

template <class T>
void time_iamax(gpu_rig& gpu, std::size_t n) {
  const reduction<T, std::size_t> iamax = [](auto& ctx, auto& v, auto out) {
    tv::iamax(ctx, v.x, out);
  };
  const answer from_zero = answer_for(gpu, iamax, n, terms::never_cancel);
  answer from_one = from_zero;
  from_one.parts.front() += 1;
  const auto peer = [blas = gpu.device_pointer_blas<T>(), x = gpu.vectors<T>(n).x](int* out) {
    blas.iamax(x, out);
  };
  run_trial<T>(gpu, "iamax", n, 1, twinvec_reductions(gpu, modes::exact, iamax, n, from_zero),
               {queued<int>(gpu, "cuBLAS", from_one, peer)});
}

/// The reductions of BLAS that `basics` leaves out.
template <class T>
void time_blas_reductions(gpu_rig& gpu, std::size_t n) {
  using real = part_t<T>;
  const operands<T> v = gpu.vectors<T>(n);
  const cublas<T> blas = gpu.device_pointer_blas<T>();
  if constexpr (is_complex<T>) {
    time_reduction<T, T>(gpu, "sum", n, 1, terms::up_to_one, operation::sum<T>);
    time_reduction<T, T>(gpu, "dot", n, 2, terms::up_to_two, operation::dot<T>, "cuBLAS",
                         [=](T* out) { blas.dot(v.x, v.y, out); });
    time_reduction<T, T>(
        gpu, "dotc", n, 2, terms::up_to_two,
        [](auto& ctx, auto& w, auto out) { tv::dotc(ctx, w.x, w.y, out); }, "cuBLAS",
        [=](T* out) { blas.dotc(v.x, v.y, out); });
  }
  time_reduction<T, real>(gpu, "asum", n, 1, terms::never_cancel, operation::asum<T>, "cuBLAS",
                          [=](real* out) { blas.asum(v.x, out); });
  time_reduction<T, real>(
      gpu, "nrm2", n, 1, terms::never_cancel,
      [](auto& ctx, auto& w, auto out) { tv::nrm2(ctx, w.x, out); }, "cuBLAS",
      [=](real* out) { blas.nrm2(v.x, out); });
  time_iamax<T>(gpu, n);
}

/// The element-wise routines of BLAS that `basics` leaves out.
template <class T>
void time_blas_maps(gpu_rig& gpu, std::size_t n) {
  const operands<T> v = gpu.vectors<T>(n);
  const cublas<T> blas = gpu.host_pointer_blas<T>();
  const auto versus_cublas = [&](const char* name, int vectors_moved, mapping<T> map,
                                 const action& peer) {
    time_map(gpu, name, n, vectors_moved, map, {{"cuBLAS", peer}});
  };
  if constexpr (is_complex<T>) {
    time_map(gpu, "add", n, 3, operation::add<T>);
    versus_cublas("scale", 2, operation::scale<T>, [=] { blas.scal(alpha<T>, v.x); });
    versus_cublas(
        "real scale", 2, [](auto& ctx, auto& w) { tv::scale(ctx, alpha<part_t<T>>, w.x); },
        [=] { blas.scal_by_real(alpha<part_t<T>>, v.x); });
    versus_cublas("axpy", 3, operation::axpy<T>, [=] { blas.axpy(alpha<T>, v.x, v.y); });
    versus_cublas("copy", 2, operation::copy<T>, [=] { blas.copy(v.x, v.y); });
  } else {
    versus_cublas(
        "rotm", 4, [](auto& ctx, auto& w) { tv::rotm(ctx, w.x, w.y, full_rotation<T>); },
        [=] { blas.rotm(v.x, v.y, full_rotation<T>.data()); });
  }
  versus_cublas(
      "swap", 4, [](auto& ctx, auto& w) { tv::swap(ctx, w.x, w.y); }, [=] { blas.swap(v.x, v.y); });
  versus_cublas(
      "rot", 4, [](auto& ctx, auto& w) { tv::rot(ctx, w.x, w.y, cosine<T>, sine<T>); },
      [=] { blas.rot(v.x, v.y, cosine<T>, sine<T>); });
}

template <class T>
void time_statistics(gpu_rig& gpu, std::size_t n) {
  const tv::view<T> x = gpu.vectors<T>(n).x;
  const cccl<T> peer{gpu.queue()};
  time_reduction<T, T>(gpu, "distance", n, 2, terms::never_cancel,
                       [](auto& ctx, auto& v, auto out) { tv::distance(ctx, v.x, v.y, out); });
  time_reduction<T, T>(gpu, "mean", n, 1, terms::up_to_one,
                       [](auto& ctx, auto& v, auto out) { tv::mean(ctx, v.x, out); });
  time_reduction<T, T>(gpu, "variance", n, 1, terms::never_cancel,
                       [](auto& ctx, auto& v, auto out) { tv::variance(ctx, v.x, out); });
  time_reduction<T, T>(
      gpu, "min", n, 1, terms::never_cancel,
      [](auto& ctx, auto& v, auto out) { tv::min(ctx, v.x, out); }, "CUB",
      [=](T* out) { peer.cub_min(x, out); });
  time_reduction<T, T>(
      gpu, "max", n, 1, terms::never_cancel,
      [](auto& ctx, auto& v, auto out) { tv::max(ctx, v.x, out); }, "CUB",
      [=](T* out) { peer.cub_max(x, out); });
}

template <class T>
void time_other_maps(gpu_rig& gpu, std::size_t n) {
  time_map<T>(gpu, "subtract", n, 3, [](auto& ctx, auto& v) { tv::subtract(ctx, v.x, v.y, v.z); });
  time_map<T>(gpu, "multiply", n, 3, [](auto& ctx, auto& v) { tv::multiply(ctx, v.x, v.y, v.z); });
  time_map<T>(gpu, "axpby", n, 3,
              [](auto& ctx, auto& v) { tv::axpby(ctx, alpha<T>, v.x, sine<T>, v.y); });
  time_map<T>(gpu, "fill", n, 1, [](auto& ctx, auto& v) { tv::fill(ctx, alpha<T>, v.z); });
}

/// The yardstick for 16-bit types is CUB summing as many bytes of floats, which z holds.
template <class T>
void time_short_floats(gpu_rig& gpu, std::size_t n) {
  const tv::view<float> floats = gpu.vectors<float>(n / 2).z;
  gpu.fill_mirrored(&operands<float>::z, floats.size(), {.seed = 3});
  const answer float_sum = answer_for<float, float>(
      gpu, [](auto& ctx, auto& v, auto out) { tv::sum(ctx, v.z, out); }, floats.size(),
      terms::up_to_one);

  const auto versus_cub = [&](const char* name, int vectors_moved, reduction<T, float> reduce) {
    const auto yardstick = [=, peer = cccl<float>{gpu.queue()}](float* out) {
      for (int k = 0; k < vectors_moved; ++k) peer.cub_sum(floats, out);
    };
    const answer expected = answer_for(gpu, reduce, n, terms::up_to_one);
    run_trial<T>(gpu, name, n, vectors_moved,
                 twinvec_reductions(gpu, modes::exact, reduce, n, expected),
                 {queued<float>(gpu, "CUB", float_sum, yardstick)});
  };
  versus_cub("sum", 1, operation::sum<T, float>);
  versus_cub("dot", 2, operation::dot<T, float>);
}

}  // namespace

void time_bandwidth(gpu_rig& gpu) {
  harness& runner = gpu.runner();
  // Reductions come first, while the inputs are still as in the mirror.
  runner.for_types<float, double>([&]<class T>() {
    const std::size_t n = runner.chosen().length<T>();
    gpu.fill_inputs<T>(n);
    basics<T>::time_reductions(gpu, n);
    time_blas_reductions<T>(gpu, n);
    time_statistics<T>(gpu, n);
    basics<T>::time_maps(gpu, n);
    time_blas_maps<T>(gpu, n);
    time_other_maps<T>(gpu, n);
  });
  runner.for_types<std::complex<float>, std::complex<double>>([&]<class T>() {
    const std::size_t n = runner.chosen().length<T>();
    gpu.fill_inputs<T>(n);
    time_blas_reductions<T>(gpu, n);
    time_blas_maps<T>(gpu, n);
  });
  runner.for_types<tv::half, tv::bfloat16>([&]<class T>() {
    const std::size_t n = runner.chosen().length<T>();
    gpu.fill_inputs<T>(n);
    time_short_floats<T>(gpu, n);
  });
}

}  // namespace benchmark
