// Takes the place of libcuda.so.1. It says when it is loaded, and calls one address the device's.

#include <cstdint>
#include <cstdlib>

namespace {
const int announced = setenv("TWINVEC_DECOY_LOADED", "1", 1);
}

extern "C" {

double decoy_device_memory[1] = {1};

/// The first attribute that twinvec asks for is the memory type, where 2 is the device.
int cuPointerGetAttributes(unsigned, const int*, void** values, std::uint64_t pointer) {
  const bool on_device = pointer == reinterpret_cast<std::uintptr_t>(decoy_device_memory);
  *static_cast<unsigned*>(values[0]) = on_device ? 2 : 0;
  return announced;
}
}
