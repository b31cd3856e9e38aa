#include "basics.hpp"

#include "../operations.hpp"

namespace benchmark {

template <class T>
std::vector<contender> basics<T>::sum_peers(gpu_rig& gpu, std::size_t n, const answer& expected) {
  const operands<T> v = gpu.vectors<T>(n);
  const cccl<T> peer{gpu.queue()};
  std::vector<contender> peers{
      waiting<T>("Thrust", expected, [=] { return peer.thrust_sum(v.x); }),
      queued<T>(gpu, "CUB", expected, [=](T* out) { peer.cub_sum(v.x, out); })};
  if (compiled_cccl().gpu_to_gpu) {
    peers.push_back(queued<T>(gpu, "CUB gpu_to_gpu", expected,
                              [=](T* out) { peer.cub_gpu_to_gpu_sum(v.x, out); }));
  }
  return peers;
}

template <class T>
std::vector<contender> basics<T>::dot_peers(gpu_rig& gpu, std::size_t n, const answer& expected) {
  const operands<T> v = gpu.vectors<T>(n);
  const cccl<T> peer{gpu.queue()};
  const cublas<T> blas = gpu.device_pointer_blas<T>();
  std::vector<contender> peers{
      queued<T>(gpu, "cuBLAS", expected, [=](T* out) { blas.dot(v.x, v.y, out); }),
      waiting<T>("Thrust", expected, [=] { return peer.thrust_dot(v.x, v.y); }),
      queued<T>(gpu, "CUB", expected, [=](T* out) { peer.cub_dot(v.x, v.y, out); })};
  if (compiled_cccl().gpu_to_gpu) {
    peers.push_back(queued<T>(gpu, "CUB gpu_to_gpu", expected,
                              [=](T* out) { peer.cub_gpu_to_gpu_dot(v.x, v.y, out); }));
  }
  return peers;
}

template <class T>
void basics<T>::time_reductions(gpu_rig& gpu, std::size_t n) {
  constexpr modes both = modes::exact_and_fast;
  const answer sum = answer_for(gpu, operation::sum<T>, n, terms::up_to_one);
  run_trial<T>(gpu, "sum", n, 1, twinvec_reductions(gpu, both, operation::sum<T>, n, sum),
               sum_peers(gpu, n, sum));
  const answer dot = answer_for(gpu, operation::dot<T>, n, terms::up_to_one);
  run_trial<T>(gpu, "dot", n, 2, twinvec_reductions(gpu, both, operation::dot<T>, n, dot),
               dot_peers(gpu, n, dot));
}

template <class T>
void basics<T>::time_maps(gpu_rig& gpu, std::size_t n) {
  const operands<T> v = gpu.vectors<T>(n);
  const cccl<T> peer{gpu.queue()};
  const cublas<T> blas = gpu.host_pointer_blas<T>();

  std::vector<peer_call> add{{"Thrust", [=] { peer.thrust_add(v.x, v.y, v.z); }}};
  std::vector<peer_call> scale{{"cuBLAS", [=] { blas.scal(alpha<T>, v.x); }},
                               {"Thrust", [=] { peer.thrust_scale(alpha<T>, v.x); }}};
  std::vector<peer_call> axpy{{"cuBLAS", [=] { blas.axpy(alpha<T>, v.x, v.y); }},
                              {"Thrust", [=] { peer.thrust_axpy(alpha<T>, v.x, v.y); }}};
  if (compiled_cccl().transform) {
    add.push_back({"CUB", [=] { peer.cub_add(v.x, v.y, v.z); }});
    scale.push_back({"CUB", [=] { peer.cub_scale(alpha<T>, v.x); }});
    axpy.push_back({"CUB", [=] { peer.cub_axpy(alpha<T>, v.x, v.y); }});
  }
  time_map(gpu, "add", n, 3, operation::add<T>, add);
  time_map(gpu, "scale", n, 2, operation::scale<T>, scale);
  time_map(gpu, "axpy", n, 3, operation::axpy<T>, axpy);

  const auto device_to_device = [=, stream = gpu.stream()] {
    require(
        cudaMemcpyAsync(v.y.data(), v.x.data(), n * sizeof(T), cudaMemcpyDeviceToDevice, stream));
  };
  time_map(gpu, "copy", n, 2, operation::copy<T>,
           {{"cuBLAS", [=] { blas.copy(v.x, v.y); }}, {"cudaMemcpy", device_to_device}});
}

template struct basics<float>;
template struct basics<double>;

}  // namespace benchmark
