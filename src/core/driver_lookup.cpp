#include "core/driver_lookup.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstdint>

namespace twinvec::detail {

namespace {

/// cuPointerGetAttributes, with the driver's constants, so that no CUDA header is needed.
using get_attributes = int (*)(unsigned count, const int* which, void** values,
                               std::uint64_t pointer);
constexpr int attribute_memory_type = 2;
constexpr int attribute_is_managed = 8;
constexpr unsigned memory_type_device = 2;

unsigned long long libraries_loaded_so_far() {
  unsigned long long count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* first, std::size_t, void* out) {
        *static_cast<unsigned long long*>(out) = first->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

/// Looks again only after the process has loaded another library.
get_attributes find_driver() {
  static std::atomic<get_attributes> found{nullptr};
  static std::atomic<unsigned long long> looked_at{0};
  if (const get_attributes known = found.load()) return known;
  const unsigned long long loaded = libraries_loaded_so_far();
  if (looked_at.load() != loaded) {
    // The handle is kept, which pins the driver and so the function.
    if (void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
      found = reinterpret_cast<get_attributes>(dlsym(driver, "cuPointerGetAttributes"));
    }
    looked_at = loaded;
  }
  return found.load();
}

}  // namespace

cuda_memory cuda_memory_at(const void* pointer) {
  const get_attributes ask = find_driver();
  if (ask == nullptr) return cuda_memory::none;
  const int which[] = {attribute_memory_type, attribute_is_managed};
  unsigned type = 0;
  unsigned managed = 0;
  void* values[] = {&type, &managed};
  if (ask(2, which, values, reinterpret_cast<std::uintptr_t>(pointer)) != 0)
    return cuda_memory::none;
  if (managed != 0) return cuda_memory::managed;
  return type == memory_type_device ? cuda_memory::device : cuda_memory::none;
}

}  // namespace twinvec::detail
