#include <cuda.h>
#include <cuda_runtime_api.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <memory>
#include <vector>

#include <twinvec/detail/loop/engine.hpp>
#include <twinvec/error.hpp>

#include "runtime/driver_lookup.hpp"
#include "runtime/gpu.hpp"
#include "runtime/probe.hpp"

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

/// These stay until the process ends, and every later CUDA call reports them.
bool is_fault(cudaError_t status) {
  return status == cudaErrorECCUncorrectable ||
         (status >= cudaErrorIllegalAddress && status < cudaErrorNotPermitted);
}

template <class Function>
Function* driver_function(const char* name) {
  constexpr unsigned version = 12000;
  void* found = nullptr;
  check_cuda(cudaGetDriverEntryPointByVersion(name, &found, version, cudaEnableDefault, nullptr),
             "looking into the driver");
  return reinterpret_cast<Function*>(found);
}

/// The driver can make a device current and undo that without starting another. Going back with
/// cudaSetDevice would start the caller's device, which takes some 500 MiB of its memory.
struct context_stack {
  decltype(&cuCtxGetCurrent) top = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(&cuCtxPushCurrent) push =
      driver_function<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent");
  decltype(&cuCtxPopCurrent) pop = driver_function<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent");
  decltype(&cuDevicePrimaryCtxRetain) retain =
      driver_function<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
  decltype(&cuDevicePrimaryCtxRelease) release =
      driver_function<decltype(cuDevicePrimaryCtxRelease)>("cuDevicePrimaryCtxRelease");
};

/// That of the thread's innermost `device_scope`.
thread_local int scoped_device = -1;

const context_stack& contexts() {
  static const context_stack functions;
  return functions;
}

/// Asks the kernel, so that an unmapped address gives an error and no signal.
bool is_unmapped(void* pointer) {
  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{pointer, 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno == EFAULT;
}

/// The owner of what `Release` frees on the current device. Failures are dropped: a static object
/// may outlive the CUDA runtime.
template <auto Release, class Handle>
owned owner_of(Handle handle, std::uint64_t id = 0) {
  const auto release = [](void* resource, const releaser& of) {
    try {
      if (of.id != 0 && allocation_at(resource).id != of.id) return;
      const gpu::device_scope scope{of.device};
      check_cuda(Release(static_cast<Handle>(resource)), "freeing");
    } catch (...) {  // NOLINT(bugprone-empty-catch)
    }
  };
  return {handle, releaser{release, gpu::current_device(), id}};
}

/// A copy that lives as long as the graph that is being captured, and all that are made from it.
std::span<const std::byte> give_to_graph(std::span<const std::byte> bytes, stream_handle stream) {
  using held = std::vector<std::byte>;
  constexpr const char* doing = "keeping a table for a graph";
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  check_cuda(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph), doing);
  auto copy = std::make_unique<held>(bytes.begin(), bytes.end());
  cudaUserObject_t object = nullptr;
  const auto destroy = [](void* kept) { delete static_cast<held*>(kept); };
  check_cuda(cudaUserObjectCreate(&object, copy.get(), +destroy, 1, cudaUserObjectNoDestructorSync),
             doing);
  const held& kept = *copy.release();
  check_cuda(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove), doing);
  return kept;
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
  cudaError_t status = device >= 0 ? cudaInitDevice(device, 0, 0) : cudaSuccess;
  if (status == cudaSuccess) {
    const device_scope scope{device};
    status = static_cast<cudaError_t>(raw::probe());
  }
  if (status == cudaSuccess) return "";
  if (is_fault(status)) check_cuda(status, "opening the GPU, after a fault in earlier work");
  const std::string cause = explain(status);
  if (status == cudaErrorMemoryAllocation) return "";  // Full for now, which is another error.
  if (status == cudaErrorDevicesUnavailable) return "CUDA says: " + cause;
  return "this build's kernels do not load on it (" + cause + "; see CMAKE_CUDA_ARCHITECTURES)";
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

void device_scope::enter() {
  outer_device_ = scoped_device;
  if (outer_device_ == device_) return;
  CUcontext current = nullptr;
  if (contexts().top(&current) != CUDA_SUCCESS || current == nullptr ||
      current_device() != device_) {
    // The runtime keeps the device's context alive from here on. The driver has the same statuses.
    check_cuda(cudaInitDevice(device_, 0, 0), "starting the device");
    check_cuda(contexts().retain(&current, device_), "selecting the device");
    check_cuda(contexts().push(current), "selecting the device");
    pushed_ = true;
  }
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode));
  callers_capture_mode_ = mode;
  scoped_device = device_;
}

void device_scope::leave() const noexcept {
  if (outer_device_ == device_) return;
  scoped_device = outer_device_;
  auto mode = static_cast<cudaStreamCaptureMode>(callers_capture_mode_);
  static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode));
  if (!pushed_) return;
  CUcontext popped = nullptr;
  contexts().pop(&popped);
  contexts().release(device_);
}

properties describe(int device) {
  return {attribute(cudaDevAttrMultiProcessorCount, device),
          attribute(cudaDevAttrMaxThreadsPerMultiProcessor, device),
          attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
          attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, device)};
}

std::string name_of(int device) {
  cudaDeviceProp all{};
  check_cuda(cudaGetDeviceProperties(&all, device), "reading the device's name");
  return all.name;
}

location locate(void* pointer, stream_handle stream) {
  cudaPointerAttributes found{};
  check_cuda(cudaPointerGetAttributes(&found, pointer), "locating an operand");
  if (found.type == cudaMemoryTypeDevice) return {place::device, found.device, pointer};
  if (found.type == cudaMemoryTypeManaged) return {place::device, -1, pointer};
  if (found.type == cudaMemoryTypeHost && found.devicePointer != nullptr) {
    return {found.hostPointer != nullptr ? place::pinned : place::device, -1, found.devicePointer};
  }
  // CUDA does not know the memory of a captured cudaMallocAsync until the graph runs.
  return {is_capturing(stream) && is_unmapped(pointer) ? place::device : place::host, -1, pointer};
}

owned allocate(std::size_t bytes, memory kind) {
  void* pointer = nullptr;
  if (kind == memory::device) {
    check_allocation(cudaMalloc(&pointer, bytes), bytes, "device");
  } else {
    // CUDA would grant more than fits, and then page for ever. Host operands serve that need.
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "asking for the free memory");
    // Where the GPU shares the host's memory, `free` leaves out caches that would give way.
    if (attribute(cudaDevAttrIntegrated, current_device()) != 0) free = total;
    check_allocation(bytes > free ? cudaErrorMemoryAllocation : cudaMallocManaged(&pointer, bytes),
                     bytes, "managed");
  }
  return owner_of<cudaFree>(pointer, allocation_at(pointer).id);
}

owned allocate_pinned(std::size_t bytes) {
  void* pointer = nullptr;
  check_allocation(cudaHostAlloc(&pointer, bytes, cudaHostAllocMapped), bytes, "pinned");
  return owner_of<cudaFreeHost>(pointer, allocation_at(pointer).id);
}

owned make_pool() {
  cudaMemPoolProps wanted{};
  wanted.allocType = cudaMemAllocationTypePinned;
  wanted.location = {cudaMemLocationTypeDevice, current_device()};
  cudaMemPool_t pool = nullptr;
  check_cuda(cudaMemPoolCreate(&pool, &wanted), "creating a memory pool");
  owned made = owner_of<cudaMemPoolDestroy>(pool);
  // Otherwise each wait would unmap it all, and the next call take milliseconds to map it again.
  auto kept = std::numeric_limits<std::uint64_t>::max();
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
             "creating a memory pool");
  return made;
}

std::size_t bytes_held(const owned& pool) {
  std::uint64_t bytes = 0;
  check_cuda(cudaMemPoolGetAttribute(static_cast<cudaMemPool_t>(pool.get()),
                                     cudaMemPoolAttrReservedMemCurrent, &bytes),
             "asking for the size of a memory pool");
  return bytes;
}

void* queue_allocation(const owned& pool, std::size_t bytes, stream_handle stream) {
  void* pointer = nullptr;
  check_allocation(
      cudaMallocFromPoolAsync(&pointer, bytes, static_cast<cudaMemPool_t>(pool.get()), stream),
      bytes, "temporary device");
  return pointer;
}

void queue_release(void* memory, stream_handle stream) noexcept {
  // Only a fault makes this fail, and the next call reports that.
  if (cudaFreeAsync(memory, stream) != cudaSuccess) static_cast<void>(cudaGetLastError());
}

owned make_stream(bool ordered_with_default) {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(
                 &stream, ordered_with_default ? cudaStreamDefault : cudaStreamNonBlocking),
             "creating a stream");
  return owner_of<cudaStreamDestroy>(stream);
}

owned make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return owner_of<cudaEventDestroy>(event);
}

bool is_lost(const owned& memory) {
  return allocation_at(memory.get()).id != memory.get_deleter().id;
}

// NOLINTBEGIN(performance-no-int-to-ptr)
stream_handle legacy_stream() { return cudaStreamLegacy; }
stream_handle per_thread_stream() { return cudaStreamPerThread; }
// NOLINTEND(performance-no-int-to-ptr)

bool is_capturing(stream_handle stream) {
  cudaStreamCaptureStatus capture{};
  const cudaError_t status = cudaStreamIsCapturing(stream, &capture);
  if (status == cudaErrorStreamCaptureImplicit) {
    static_cast<void>(cudaGetLastError());
    return true;
  }
  check_cuda(status, "asking whether the stream is captured");
  return capture != cudaStreamCaptureStatusNone;
}

void queue_copy(void* to, const void* from, std::size_t bytes, stream_handle stream) {
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying");
}

void queue_upload(void* to, std::span<const std::byte> bytes, stream_handle stream) {
  if (is_capturing(stream)) bytes = give_to_graph(bytes, stream);
  // CUDA takes a copy of up to this much ordinary memory; for more it may wait for the stream.
  constexpr std::size_t most = std::size_t{64} << 10;
  for (std::size_t done = 0; done < bytes.size(); done += most) {
    queue_copy(static_cast<std::byte*>(to) + done, &bytes[done],
               std::min(most, bytes.size() - done), stream);
  }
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
