// The cpu back end beside OpenBLAS, on vectors too long for the caches.

#include "../operations.hpp"
#include "trials.hpp"

namespace benchmark::cpu {
namespace {

constexpr std::size_t out_of_cache_bytes = 512 * mebibyte;

template <class T>
void time_reductions(host_rig& host, const openblas& blas, std::size_t n) {
  const answer sum = answer_for(host, operation::sum<T>, n, terms::up_to_one);
  const answer dot = answer_for(host, operation::dot<T>, n, terms::up_to_one);
  std::vector<contender> sum_peers;
  std::vector<contender> dot_peers;
  if (blas) {
    const operands<T> v = host.vectors<T>(n);
    const int count = static_cast<int>(n);
    const auto blas_sum = blas.routine<T, T(int, const T*, int)>("sum");
    const auto blas_dot = blas.routine<T, T(int, const T*, int, const T*, int)>("dot");
    sum_peers = {waiting<T>("OpenBLAS", sum, [=] { return blas_sum(count, v.x.data(), 1); })};
    dot_peers = {
        waiting<T>("OpenBLAS", dot, [=] { return blas_dot(count, v.x.data(), 1, v.y.data(), 1); })};
  }
  constexpr modes both = modes::exact_and_fast;
  run_trial<T>(host, "sum", n, 1, twinvec_reductions(host, both, operation::sum<T>, n, sum),
               sum_peers);
  run_trial<T>(host, "dot", n, 2, twinvec_reductions(host, both, operation::dot<T>, n, dot),
               dot_peers);
}

template <class T>
void time_maps(host_rig& host, const openblas& blas, std::size_t n) {
  std::vector<peer_call> add_peers;
  std::vector<peer_call> scale_peers;
  std::vector<peer_call> axpy_peers;
  if (blas) {
    const operands<T> v = host.vectors<T>(n);
    const int count = static_cast<int>(n);
    const auto copy = blas.routine<T, void(int, const T*, int, T*, int)>("copy");
    const auto scal = blas.routine<T, void(int, T, T*, int)>("scal");
    const auto axpy = blas.routine<T, void(int, T, const T*, int, T*, int)>("axpy");
    const auto add = [=] {  // BLAS has no z = x + y.
      copy(count, v.y.data(), 1, v.z.data(), 1);
      axpy(count, 1, v.x.data(), 1, v.z.data(), 1);
    };
    add_peers = {{"OpenBLAS", add}};
    scale_peers = {{"OpenBLAS", [=] { scal(count, alpha<T>, v.x.data(), 1); }}};
    axpy_peers = {{"OpenBLAS", [=] { axpy(count, alpha<T>, v.x.data(), 1, v.y.data(), 1); }}};
  }
  time_map(host, "add", n, 3, operation::add<T>, add_peers);
  time_map(host, "scale", n, 2, operation::scale<T>, scale_peers);
  time_map(host, "axpy", n, 3, operation::axpy<T>, axpy_peers);
}

}  // namespace

void time_bandwidth(host_rig& host, const openblas& blas) {
  harness& runner = host.runner();
  runner.for_types<float, double>([&]<class T>() {
    const std::size_t n = runner.chosen().length<T>(out_of_cache_bytes);
    host.fill_inputs<T>(n);
    time_reductions<T>(host, blas, n);
    time_maps<T>(host, blas, n);
  });
}

}  // namespace benchmark::cpu
