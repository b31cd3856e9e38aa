#include <cuda_runtime_api.h>

#include <twinvec/detail/engine.hpp>
#include <twinvec/error.hpp>

#include "core/gpu.hpp"
#include "raw/probe.hpp"

namespace twinvec::detail {

namespace {

/// Also takes the failure out of CUDA's last error, where the caller would take it for its own.
std::string explain(cudaError_t status) {
  static_cast<void>(cudaGetLastError());
  return cudaGetErrorString(status);
}

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, which, device), "reading the device's limits");
  return value;
}

void check_allocation(cudaError_t status, std::size_t bytes, const char* kind) {
  if (status == cudaSuccess) return;
  check_cuda(status,
             ("allocating " + std::to_string(bytes) + " bytes of " + kind + " memory").c_str());
}

}  // namespace

void check_cuda(int status, const char* doing) {
  if (status == cudaSuccess) return;
  const std::string message =
      "twinvec: " + explain(static_cast<cudaError_t>(status)) + " while " + doing;
  if (status == cudaErrorMemoryAllocation) throw out_of_memory{message};
  throw device_error{message};
}

namespace gpu {

std::string why_unavailable(int device) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    const std::string cause = explain(status);
    int driver = 0;
    const bool has_driver = cudaDriverGetVersion(&driver) == cudaSuccess && driver != 0;
    return has_driver ? "CUDA says: " + cause : "no driver was found";
  }
  if (count == 0) return "none was found";
  if (device >= count) return "";  // A bad option, which the context reports as such.
  try {
    const device_scope scope{device};
    const auto status = static_cast<cudaError_t>(raw::probe());
    if (status == cudaSuccess) return "";
    if (status == cudaErrorMemoryAllocation) return "";  // Full for now, which is another error.
    const std::string cause = explain(status);
    return "this build's kernels do not load on it (" + cause + "; see CMAKE_CUDA_ARCHITECTURES)";
  } catch (const error& failure) {
    return failure.what();
  }
}

int device_count() {
  int count = 0;
  check_cuda(cudaGetDeviceCount(&count), "counting devices");
  return count;
}

int current_device() {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "asking for the current device");
  return device;
}

void set_device(int device) { check_cuda(cudaSetDevice(device), "selecting a device"); }

properties describe(int device) {
  return {attribute(cudaDevAttrMultiProcessorCount, device),
          attribute(cudaDevAttrMaxThreadsPerMultiProcessor, device),
          attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device)};
}

std::string name_of(int device) {
  cudaDeviceProp all{};
  check_cuda(cudaGetDeviceProperties(&all, device), "reading the device's name");
  return all.name;
}

location locate(void* pointer) {
  cudaPointerAttributes found{};
  check_cuda(cudaPointerGetAttributes(&found, pointer), "locating an operand");
  if (found.type == cudaMemoryTypeDevice) return {place::device, found.device, pointer};
  if (found.type == cudaMemoryTypeManaged) return {place::device, -1, pointer};
  if (found.type == cudaMemoryTypeHost && found.devicePointer != nullptr) {
    return {place::pinned, -1, found.devicePointer};
  }
  return {place::host, -1, pointer};
}

// The deleters drop their status: a static object may outlive the CUDA runtime.

owned allocate(std::size_t bytes, memory kind) {
  void* pointer = nullptr;
  if (kind == memory::device) {
    check_allocation(cudaMalloc(&pointer, bytes), bytes, "device");
  } else {
    // CUDA would grant more than fits, and then page for ever. Host operands serve that need.
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "asking for the free memory");
    check_allocation(bytes > free ? cudaErrorMemoryAllocation : cudaMallocManaged(&pointer, bytes),
                     bytes, "managed");
  }
  return {pointer, releaser{[](void* memory) { static_cast<void>(cudaFree(memory)); }}};
}

owned allocate_pinned(std::size_t bytes) {
  void* pointer = nullptr;
  check_allocation(cudaHostAlloc(&pointer, bytes, cudaHostAllocMapped), bytes, "pinned");
  return {pointer, releaser{[](void* memory) { static_cast<void>(cudaFreeHost(memory)); }}};
}

owned make_stream(bool ordered_with_default) {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(
                 &stream, ordered_with_default ? cudaStreamDefault : cudaStreamNonBlocking),
             "creating a stream");
  return {stream, releaser{[](void* handle) {
            static_cast<void>(cudaStreamDestroy(static_cast<cudaStream_t>(handle)));
          }}};
}

owned make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return {event, releaser{[](void* handle) {
            static_cast<void>(cudaEventDestroy(static_cast<cudaEvent_t>(handle)));
          }}};
}

bool is_capturing(stream_handle stream) {
  cudaStreamCaptureStatus status{};
  check_cuda(cudaStreamIsCapturing(stream, &status), "asking whether the stream is captured");
  return status != cudaStreamCaptureStatusNone;
}

void queue_copy(void* to, const void* from, std::size_t bytes, stream_handle stream) {
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying");
}

void queue_zero(void* to, std::size_t bytes, stream_handle stream) {
  check_cuda(cudaMemsetAsync(to, 0, bytes, stream), "clearing memory");
}

void record(event_handle event, stream_handle stream) {
  check_cuda(cudaEventRecord(event, stream), "recording an event");
}

void queue_wait(stream_handle stream, event_handle event) {
  check_cuda(cudaStreamWaitEvent(stream, event, 0), "ordering two streams");
}

void wait(event_handle event) { check_cuda(cudaEventSynchronize(event), "waiting for a chunk"); }

void wait(stream_handle stream) {
  check_cuda(cudaStreamSynchronize(stream), "waiting for the stream");
}

}  // namespace gpu
}  // namespace twinvec::detail
