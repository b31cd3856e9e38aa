#include <algorithm>
#include <utility>

#include "convert.hpp"

namespace twinvec::python {

namespace {

/// Their values fit in the first-level cache.
constexpr int run_length = 512;

/// A shorter line costs more to start than to convert.
constexpr std::int64_t least_line = 8;

struct line {
  char* first;
  std::int64_t stride;
  char* operator()(std::int64_t i) const { return first + i * stride; }

  /// The first loop, whose stride the compiler knows, is vectorized.
  template <class T, class F>
  void for_each(int count, const F& f) const {
    const line own = *this;
    if (stride == sizeof(T)) {
      for (int i = 0; i < count; ++i) f(i, own.first + i * sizeof(T));
    } else {
      for (int i = 0; i < count; ++i) f(i, own(i));
    }
  }
};

/// Calls work(from, to, count) for runs of up to `run_length` elements.
template <class Work>
void for_each_run(const conversion& job, axes from, axes to, const Work& work) {
  if (from.empty()) from = to = {{1, 0}};
  const std::size_t last = from.size() - 1;
  if (from[last].size < least_line) {
    const auto longest = std::ranges::max_element(from, {}, &axis::size) - from.begin();
    std::swap(from.begin()[longest], from[last]);
    std::swap(to.begin()[longest], to[last]);
  }
  // The other axes turn within each run, so a transposition finds its lines in the cache.
  const std::int64_t length = from[last].size;
  const std::int64_t lines = size_of(from) / length;
  shape index(last);
  for (std::int64_t done = 0; done < length; done += run_length) {
    line source{job.from.data + done * from[last].stride, from[last].stride};
    line target{job.to.data + done * to[last].stride, to[last].stride};
    for (std::int64_t n = 0; n < lines; ++n) {
      work(source, target, static_cast<int>(std::min<std::int64_t>(run_length, length - done)));
      for (std::size_t k = last; k-- > 0;) {
        const std::int64_t move = index[k] + 1 < from[k].size ? 1 : -index[k];
        index[k] += move;
        source.first += move * from[k].stride;
        target.first += move * to[k].stride;
        if (move == 1) break;
      }
    }
  }
}

void swap_bytes(dtype type, line from, line to, int count) {
  const int bytes = about(type).bytes;
  const int part = about(part_type(type)).bytes;
  const auto swap = [&]<class Word>(Word) {
    for (int k = 0; k < bytes; k += part) {
      for (int i = 0; i < count; ++i) {
        const std::uint64_t reversed = __builtin_bswap64(load<Word>(from(i) + k));
        store(to(i) + k, static_cast<Word>(reversed >> (64 - 8 * sizeof(Word))));
      }
    }
  };
  switch (part) {
    case 1: return swap(std::uint8_t{});
    case 2: return swap(std::uint16_t{});
    case 4: return swap(std::uint32_t{});
    default: return swap(std::uint64_t{});
  }
}

template <class Value>
void convert_line(conversion job, line from, line to, int count) {
  char bytes[run_length * widest_element_bytes];
  const line native{bytes, std::max(about(job.from.type).bytes, about(job.to.type).bytes)};
  const bool swaps_from = (job.from.twists & swapped) != 0;
  const bool swaps_to = (job.to.twists & swapped) != 0;
  job.from.twists &= ~swapped;
  job.to.twists &= ~swapped;
  if (swaps_from) swap_bytes(job.from.type, from, native, count);
  const unsigned nans = convert_run<Value, run_length>(job, count, swaps_from ? native : from,
                                                       swaps_to ? native : to);
  if (swaps_to) swap_bytes(job.to.type, native, to, count);
  if (nans != 0) *job.nans += nans;
}

}  // namespace

void convert_on_host(const conversion& job, const axes& from, const axes& to) {
  const auto copy = [&]<class T>(T) {
    for_each_run(job, from, to, [](line source, line target, int count) {
      if (source.stride == sizeof(T) && target.stride == sizeof(T)) {
        std::memcpy(target.first, source.first, count * sizeof(T));
      } else {
        for (int i = 0; i < count; ++i) store(target(i), load<T>(source(i)));
      }
    });
  };
  choose_way(job, copy, [&]<class Value>(Value) {
    for_each_run(job, from, to, [&](line source, line target, int count) {
      convert_line<Value>(job, source, target, count);
    });
  });
}

}  // namespace twinvec::python
