// The CUDA runtime's errors, devices, streams and events. All work is done when it is queued, so
// there is never anything to wait for.

#include "device.hpp"

#include <cstring>
#include <utility>

struct CUstream_st {};
struct CUevent_st {};

namespace {

thread_local cudaError_t last_error = cudaSuccess;
thread_local std::string last_cause;

cudaError_t no_graphs() { return host_gpu::fail(cudaErrorNotSupported, "graphs need a real GPU"); }

template <class T>
cudaError_t answer(T* out, T value) {
  *out = value;
  return cudaSuccess;
}

}  // namespace

cudaError_t host_gpu::fail(cudaError_t status, std::string cause) {
  last_cause = std::move(cause);
  return last_error = status;
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }

const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaSuccess ? "no error" : last_cause.c_str();
}

cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }

cudaError_t cudaSetDevice(int device) {
  return device == 0 ? cudaSuccess : host_gpu::fail(cudaErrorInvalidDevice, "no such device");
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int /*device*/) {
  using namespace host_gpu;
  switch (which) {
    case cudaDevAttrMultiProcessorCount: return answer(value, multiprocessors);
    case cudaDevAttrMaxThreadsPerMultiProcessor: return answer(value, threads_per_multiprocessor);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return answer(value, opt_in_shared_bytes);
    default: return fail(cudaErrorNotSupported, "the stand-in lacks this device attribute");
  }
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  *properties = {};
  std::strcpy(properties->name, "host stand-in for a GPU");
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return answer(stream, new CUstream_st);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return answer(event, new CUevent_st);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaSuccess; }

cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
  return answer(status, cudaStreamCaptureStatusNone);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t, cudaStreamCaptureMode) { return no_graphs(); }
cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t*) { return no_graphs(); }
cudaError_t cudaGraphLaunch(cudaGraphExec_t, cudaStream_t) { return no_graphs(); }
cudaError_t cudaGraphDestroy(cudaGraph_t) { return no_graphs(); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t) { return no_graphs(); }

cudaError_t cudaGraphInstantiate(cudaGraphExec_t*, cudaGraph_t, unsigned long long) {
  return no_graphs();
}
