#include "reduce.hpp"

#include <limits>
#include <utility>
#include <vector>

#include <twinvec/twinvec.hpp>

#include "last_steps.hpp"

namespace twinvec::python {

namespace {

void call_library(const worker& worker, const reduction& how, detail::any_batch x,
                  const detail::any_view& result) {
  context& ctx = worker.ctx();
  x.skips_nan = how.skips_nan;
  switch (how.what) {
    case formula::sum: return detail::sum(ctx, x, {result});
    case formula::mean: return detail::mean(ctx, x, {result});
    case formula::root: return detail::nrm2(ctx, x, {result});
    case formula::variance: return detail::variance(ctx, x, how.ddof, {result});
    case formula::stddev: return detail::stddev(ctx, x, how.ddof, {result});
    case formula::least: return (how.gives_index ? detail::argmin : detail::min)(ctx, x, {result});
    default: return (how.gives_index ? detail::argmax : detail::max)(ctx, x, {result});
  }
}

/// Reduces rows that neither the library can take in place nor a buffer can hold, a piece at a
/// time. Nothing is rounded before the last step.
class long_rows {
 public:
  long_rows(worker& worker, const reduction& how, const operand& x, dtype result_type)
      : worker_{worker},
        how_{how},
        x_{x},
        result_type_{result_type},
        pieces_{x.inner, worker.buffer_elements()},
        buffer_{worker.allocate(worker.buffer_elements() * about(x.working).bytes)} {}

  void reduce(const elements& row, char* result) {
    const int bytes = about(result_type_).bytes;
    const detail::goal goal{.what = how_.what,
                            .type = about(part_type(result_type_)).element,
                            .results = is_complex(result_type_) ? 2 : 1,
                            .count = size_of(x_.inner),
                            .ddof = how_.ddof,
                            .first = result,
                            .stride_bytes = bytes / 2};
    if (how_.is_extremum()) return rank(row, result);
    if (can_join()) return join(row, result);
    is_floating(x_.working) ? add_floats(row, goal) : add_halves(row, goal);
  }

 private:
  /// On a device, listing many parts would take the host longer than the pieces take the GPU.
  [[nodiscard]] bool can_join() const {
    constexpr std::int64_t least_part = 256;
    const bool takes_parts = how_.what == formula::sum || how_.what == formula::root;
    const bool are_few = size_of(x_.inner) / x_.inner.back().size <= worker_.buffer_elements();
    return takes_parts && are_few && !how_.skips_nan && !worker_.state().on_gpu() &&
           x_.inner.back().size >= least_part &&
           operand{x_.at, x_.working, joined(x_.outer, x_.inner)}.is_direct();
  }

  void join(const elements& row, char* result) {
    const axis line = x_.inner.back();
    const boxes lines{x_.inner, line.size};
    std::vector<detail::any_view> parts;
    parts.reserve(lines.count());
    for (std::int64_t k = 0; k < lines.count(); ++k) {
      parts.push_back(
          worker_.view(lines.cut(row, x_.inner, k).data, x_.working, line.size, line.stride));
    }
    detail::any_batch all{worker_.view(nullptr, x_.working, 0)};
    all.parts = parts;
    call_library(worker_, how_, all, worker_.view(result, result_type_));
  }

  detail::any_view piece(const elements& row, std::int64_t k, unsigned long long* nans = nullptr) {
    const layout box = pieces_.cut(row, x_.inner, k);
    const int bytes = about(x_.working).bytes;
    worker_.convert(box, {{buffer_, x_.working}, packed(shape_of(box.dims), bytes)}, nans);
    return worker_.view(buffer_, x_.working, size_of(box.dims), bytes);
  }

  void add_floats(const elements& row, const detail::goal& goal) {
    auto* totals = worker_.zeros<exact_totals>(1);
    const dtype part = part_type(x_.working);
    const int parts = is_complex(x_.working) ? 2 : 1;
    const int bytes = about(x_.working).bytes;
    for (std::int64_t k = 0; k < pieces_.count(); ++k) {
      const auto size =
          static_cast<std::int64_t>(piece(row, k, how_.skips_nan ? &totals->nans : nullptr).size);
      for (int which = 0; which < parts; ++which) {
        const auto x = worker_.view(buffer_ + which * bytes / 2, part, size, bytes);
        if (how_.what == formula::root) {
          accumulate(worker_, &totals->first, x, &x);
        } else {
          accumulate(worker_, which == 0 ? &totals->first : &totals->last, x);
        }
        if (is_centered(how_.what)) accumulate(worker_, &totals->last, x, &x);
      }
    }
    worker_.run(round_totals{goal, totals});
  }

  void add_halves(const elements& row, const detail::goal& goal) {
    auto* sums = worker_.zeros<half_sums>(pieces_.count());
    const auto add = [&](const elements& half, std::int64_t half_sums::* into) {
      for (std::int64_t k = 0; k < pieces_.count(); ++k) {
        detail::sum(worker_.ctx(), piece(half, k), {worker_.view(&(sums[k].*into), dtype::int64)});
      }
    };
    if (about(row.type).bytes < 8) {
      add(row, &half_sums::low);
    } else {
      const int low = (row.twists & swapped) != 0 ? 4 : 0;
      add({row.data + low, dtype::uint32, row.twists}, &half_sums::low);
      add({row.data + 4 - low, dtype::int32, row.twists}, &half_sums::high);
    }
    worker_.run(add_integers{goal, sums, pieces_.count(), worker_.state().overflowed()});
  }

  void rank(const elements& row, char* result) {
    const dtype type = widened(x_.working);
    const int bytes = about(type).bytes;
    char* best = worker_.allocate(pieces_.count() * bytes);
    auto* indices = worker_.zeros<piece_index>(pieces_.count());
    std::int64_t start = 0;
    for (std::int64_t k = 0; k < pieces_.count(); ++k) {
      const detail::any_view x = piece(row, k);
      call_library(worker_, {how_.what, false, how_.skips_nan}, x,
                   worker_.view(best + k * bytes, type));
      if (!how_.gives_index) continue;
      call_library(worker_, how_, x, worker_.view(&indices[k].within, dtype::int64));
      detail::fill(worker_.ctx(), detail::variable(start),
                   worker_.view(&indices[k].start, dtype::int64));
      start += static_cast<std::int64_t>(x.size);
    }
    call_library(worker_, how_, worker_.view(best, type, pieces_.count(), bytes),
                 worker_.view(result, result_type_));
    if (how_.gives_index) worker_.run(pick_index{reinterpret_cast<std::int64_t*>(result), indices});
  }

  worker& worker_;
  const reduction& how_;
  const operand& x_;
  dtype result_type_;
  boxes pieces_;
  char* buffer_;
};

void reduce_long_rows(worker& worker, const reduction& how, const operand& x, dtype computed,
                      const layout& result) {
  long_rows rows{worker, how, x, computed};
  const boxes each{x.outer, 1};
  const layout results = worker.allocate(shape_of(x.outer), computed);
  for (std::int64_t k = 0; k < each.count(); ++k) {
    rows.reduce(each.cut(x.at, x.outer, k), results.data + k * about(computed).bytes);
  }
  worker.convert(results, result);
}

}  // namespace

void reduce(worker& worker, const reduction& how, operand x, const layout& result) {
  if (size_of(x.outer) == 0) return;
  const std::int64_t length = size_of(x.inner);
  if (length <= how.ddof) {
    const bool is_zero = how.what == formula::sum || how.what == formula::root;
    return fill(worker, result, is_zero ? 0 : std::numeric_limits<double>::quiet_NaN());
  }
  if (how.what == formula::mean && is_complex(x.working)) {
    for (const int which : {0, 1}) {
      reduce(worker, how, {part_of(x.at, which), part_type(x.working), x.outer, x.inner},
             {part_of(result, which), result.dims});
    }
    return;
  }
  x.inner = how.gives_index ? merged(std::move(x.inner))
                            : merged_in_any_order(std::move(x.inner), x.at.data);
  const dtype computed = how.gives_index     ? dtype::int64
                         : how.is_extremum() ? widened(x.working)
                                             : about(result.type).working;
  const bool is_direct = x.is_direct();
  if (is_direct && x.outer.empty() && x.inner.size() == 1 &&
      operand{result, computed, {}}.is_direct()) {  // Spares a short vector a fifth of its time.
    return call_library(worker, how, worker.view(x.at.data, x.working, length, x.inner[0].stride),
                        worker.view(result.data, computed));
  }
  if (length > worker.buffer_elements() && !is_direct) {
    return reduce_long_rows(worker, how, x, computed, result);
  }
  operand both[] = {std::move(x), {result, computed, result.dims, {}, use::written}};
  for_each_batch(worker, both, [&](std::span<const row_batch> batch) {
    call_library(worker, how, batch[0].rows(), batch[1].heads());
  });
}

integer_bounds bounds_of(worker& worker, const layout& x) {
  integer_bounds found{};
  if (size_of(x.dims) == 0) return found;
  auto* both = reinterpret_cast<integer_bounds*>(worker.allocate(sizeof found));
  const auto find = [&](formula what, std::int64_t& into) {
    reduce(worker, {what}, {x, about(x.type).working, {}, x.dims},
           {{reinterpret_cast<char*>(&into), dtype::int64}, {}});
  };
  find(formula::least, both->least);
  find(formula::greatest, both->greatest);
  worker.read(&found, both, sizeof found);
  return found;
}

void accumulate(worker& worker, void* total, const detail::any_view& x, const detail::any_view* y) {
  const detail::any_view sum{total, 1, 1, sizeof(exact_sum), detail::other, x.on_host};
  y == nullptr ? detail::accumulate(worker.ctx(), sum, x)
               : detail::accumulate(worker.ctx(), sum, x, *y);
}

}  // namespace twinvec::python
