#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <twinvec/context.hpp>
#include <twinvec/view.hpp>

#include "data.hpp"
#include "element_types.hpp"
#include "harness.hpp"

namespace benchmark {

template <class T>
struct operands {
  tv::view<T> x, y, z;
};

/// Whether an operation has a fast form that is worth timing beside the exact one.
enum class modes { exact, exact_and_fast };

/// Owns memory on the host or the device.
using allocation = std::unique_ptr<std::byte, void (*)(void*)>;

/// The name of a context in the tables, such as "tv::raw fast".
std::string name_of(const tv::context& ctx);

/// Where trials run: three vectors and room for results, allocated once, with twinvec's contexts
/// for that memory.
class rig {
 public:
  /// Unused bytes before and after each vector, for guard values. Keeps the vectors aligned.
  static constexpr std::size_t margin = 4096;

  rig(const rig&) = delete;
  rig& operator=(const rig&) = delete;
  virtual ~rig() = default;

  [[nodiscard]] harness& runner() const { return *runner_; }

  /// The first n elements of each vector; n is at most `settings::length<T>()`.
  template <class T>
  [[nodiscard]] operands<T> vectors(std::size_t n) const {
    return {{slot<T>(0), n}, {slot<T>(1), n}, {slot<T>(2), n}};
  }

  /// Has room for `margin` bytes.
  template <class R>
  [[nodiscard]] R* results() const {
    return slot<R>(3);
  }

  /// The contexts that --impl and --accuracy admit.
  std::vector<tv::context*> contexts(modes wanted);

  /// Fills x and y, here and in the mirror.
  template <class T>
  void fill_inputs(std::size_t n, const recipe& x = {.seed = 1}, const recipe& y = {.seed = 2}) {
    fill_mirrored<T>(&operands<T>::x, n, x);
    fill_mirrored<T>(&operands<T>::y, n, y);
  }

  /// Fills one vector, here and in the mirror.
  template <class T>
  void fill_mirrored(tv::view<T> operands<T>::* which, std::size_t n, const recipe& data) {
    const auto fill = [&](rig& place) {
      place.fill_parts(reinterpret_cast<part_t<T>*>((place.vectors<T>(n).*which).data()),
                       n * parts_of<T>::count, data);
    };
    fill(*this);
    if (&mirror() != this) fill(mirror());
  }

  template <class T>
  std::vector<T> read(const T* first, std::size_t count) {
    std::vector<T> values(count);
    copy(values.data(), first, count * sizeof(T));
    return values;
  }

  /// The rig on the host, whose copy of the inputs the answers are computed from.
  virtual rig& mirror() = 0;
  /// An exact context of the cpu back end, which computes the answers.
  virtual tv::context& reference() = 0;
  /// Copies between this rig's memory and the host's, after all queued work, and waits.
  virtual void copy(void* target, const void* source, std::size_t bytes) = 0;
  virtual void set_bytes(void* target, int value, std::size_t bytes) = 0;
  virtual void fill_parts(part_pointer first, std::size_t count, const recipe& data) = 0;
  /// How to time calls that each move `bytes`.
  virtual schedule schedule_for(std::size_t bytes) = 0;

 protected:
  rig(harness& runner, allocation (*allocate)(std::size_t bytes));

  /// Makes an exact and a fast context, if --impl admits `backend`.
  void add_contexts(tv::impl backend, tv::options settings = {});
  void drop_contexts() { contexts_.clear(); }

 private:
  template <class T>
  [[nodiscard]] T* slot(std::size_t index) const {
    return reinterpret_cast<T*>(memory_.get() + margin + index * pitch_);
  }

  harness* runner_;
  std::size_t pitch_;
  allocation memory_;
  std::vector<tv::context> contexts_;
};

/// Runs a trial of `field` and `peers`. A call reads and writes `vectors_moved` times n elements.
template <class T>
void run_trial(rig& bench, std::string operation, std::size_t n, std::size_t vectors_moved,
               std::vector<contender> field, const std::vector<contender>& peers = {}) {
  field.insert(field.end(), peers.begin(), peers.end());
  const workload work{std::move(operation), type_name<T>, n, vectors_moved * n * sizeof(T)};
  bench.runner().run_trial(work, bench.schedule_for(work.bytes), field);
}

/// Ordinary memory, whose pages cost nothing until they are used. Throws `std::bad_alloc`.
allocation allocate_on_host(std::size_t bytes);

/// Calls on the host that move less need many calls in one timing, and no rest before it.
inline constexpr std::size_t short_call_bytes = 16 * mebibyte;

/// A contender's threads spin after its call, and would slow the next
/// one's. So this waits until the process uses no more processor time, or for half a second.
void wait_until_threads_sleep();

/// The rig of the cpu back end, and the mirror of the GPU's.
class host_rig final : public rig {
 public:
  explicit host_rig(harness& runner);

  rig& mirror() override { return *this; }
  tv::context& reference() override { return reference_; }
  void copy(void* target, const void* source, std::size_t bytes) override;
  void set_bytes(void* target, int value, std::size_t bytes) override;
  void fill_parts(part_pointer first, std::size_t count, const recipe& data) override;
  schedule schedule_for(std::size_t bytes) override;

 private:
  tv::context reference_{tv::impl::cpu};
};

}  // namespace benchmark
