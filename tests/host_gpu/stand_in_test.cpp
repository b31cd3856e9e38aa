// The stand-in is worth something only if wrong kernels fail on it.

#include <cuda_runtime.h>
#include <doctest/doctest.h>

#include <string>
#include <vector>

namespace {

using twinvec::detail::raw::dynamic_shared;

constexpr unsigned whole_warp = ~0U;

/// Returns the text of the launch's status.
template <class... Arguments>
std::string launch(void (*kernel)(Arguments...), unsigned threads, std::size_t shared_bytes,
                   Arguments... arguments) {
  cudaLaunchConfig_t config{};
  config.blockDim = dim3(threads);
  config.dynamicSmemBytes = shared_bytes;
  return cudaGetErrorString(cudaLaunchKernelEx(&config, kernel, arguments...));
}

bool says(const std::string& status, const char* words) {
  return status.find(words) != std::string::npos;
}

/// Each thread reads what the one before it wrote, which threads run in order would get right.
__global__ void pass_along(int* out, int first, bool with_barrier) {
  __shared__ int values[64];
  values[threadIdx.x] = first + static_cast<int>(threadIdx.x);
  if (with_barrier) __syncthreads();
  out[threadIdx.x] = threadIdx.x == 0 ? first - 1 : values[threadIdx.x - 1];
}

int wrong_values(int first, bool with_barrier) {
  std::vector<int> out(64);
  REQUIRE(launch(pass_along, 64, 0, out.data(), first, with_barrier) == "no error");
  int wrong = 0;
  for (int k = 0; k < 64; ++k) wrong += out[k] != first + k - 1 ? 1 : 0;
  return wrong;
}

__global__ void half_reach_barrier() {
  if (threadIdx.x % 2 == 0) __syncthreads();
}

__global__ void two_barriers() {
  if (threadIdx.x % 2 == 0) return __syncthreads();
  __syncthreads();
}

__global__ void shift_down(unsigned* out, unsigned mask, unsigned callers) {
  if (threadIdx.x < callers) out[threadIdx.x] = __shfl_down_sync(mask, threadIdx.x, 1);
}

__global__ void write_shared() { dynamic_shared()[threadIdx.x] = 0; }

}  // namespace

TEST_CASE("a missing barrier gives wrong values") {
  CHECK(wrong_values(1000, true) == 0);
  CHECK(wrong_values(2000, false) > 0);
}

TEST_CASE("a barrier that some threads miss fails the launch, and the next launch works") {
  CHECK(says(launch(half_reach_barrier, 64, 0), "deadlock"));
  CHECK(says(launch(two_barriers, 64, 0), "different barriers"));
  CHECK(wrong_values(3000, true) == 0);
}

TEST_CASE("a shuffle moves values within its warp and its mask") {
  std::vector<unsigned> out(64);
  REQUIRE(launch(shift_down, 64, 0, out.data(), whole_warp, 64U) == "no error");
  for (unsigned k = 0; k < 64; ++k) CHECK(out[k] == (k % 32 == 31 ? k : k + 1));
  REQUIRE(launch(shift_down, 3, 0, out.data(), 0b111U, 3U) == "no error");
  CHECK(out[1] == 2);
  CHECK(out[2] > 64);  // Lane 3 takes no part, so its value is undefined.
}

TEST_CASE("a shuffle with the wrong mask fails the launch") {
  std::vector<unsigned> out(32);
  CHECK(says(launch(shift_down, 32, 0, out.data(), 0xffffU, 32U), "leaves out"));
  CHECK(says(launch(shift_down, 20, 0, out.data(), whole_warp, 20U), "past the end"));
  CHECK(says(launch(shift_down, 32, 0, out.data(), whole_warp, 16U), "deadlock"));
}

TEST_CASE("a block over its limits fails the launch") {
  constexpr int large = 60 * 1024;
  CHECK(says(launch(write_shared, 1025, 16384), "1025 threads"));
  CHECK(says(launch(write_shared, 33, 32 * sizeof(std::int64_t)), "past the end"));
  CHECK(says(launch(write_shared, 32, large), "bytes of shared memory"));
  REQUIRE(cudaFuncSetAttribute(write_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, large) ==
          cudaSuccess);
  CHECK(launch(write_shared, 32, large) == "no error");
}

int main(int argc, char** argv) { return doctest::Context{argc, argv}.run(); }
