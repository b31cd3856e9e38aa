#pragma once
// The kernels of the first pass.

#include "short_rows.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

/// Takes the next `count` elements, which are those from number `i` on, into the first lanes. With
/// `Pads`, the other lanes take zeros.
template <bool Pads, class Totals, class Op>
void take_elements(Totals& totals, const Op& op, const cursor<Op>& next, std::int64_t i, int count,
                   doubles origin) {
  using positions = positions_in<Totals>;
  const auto lane = lane_numbers<positions>();
  const Totals before = totals;
  next.template visit<Totals::lanes>(op, count, [&](auto... x) {
    return totals.take(op, lane + static_cast<lane_of<positions>>(i), origin, x...);
  });
  if (Pads) return;
  Totals::for_each_field([&](auto& now, auto old) { now = lane < count ? now : old; }, totals,
                         before);
}

/// Sets `all` to the total of the first `end` elements, whose vectors go to the streams in turn.
/// Those are no array, and are not copied whole, as g++ 12 would then keep them in memory.
template <bool Alone, class Op, class Totals, class... Others>
void take_turns(Totals& all, const Op& op, cursor<Op> first, std::int64_t end, doubles origin,
                Others... others) {
  constexpr int lanes = Totals::lanes;
  Totals totals;
  for (std::int64_t i = 0; i < end;) {
    if (!Alone) first.moved(i).template read_ahead<lanes * (1 + sizeof...(Others))>();
    const auto take = [&](Totals& stream) {
      take_elements<true>(stream, op, first.moved(i), i, lanes, origin);
      i += lanes;
    };
    (take(totals), ..., take(others));
  }
  (totals.merge(others), ...);
  Totals::for_each_field([](auto& to, auto x) { to = x; }, all, totals);
}

/// `Alone` is for a short sum that no other row follows, and whose sign does not matter if it is
/// zero.
template <class Totals, bool Alone = false, class Op>
Totals fold_row(const Op& op, cursor<Op> next, std::int64_t size, doubles origin) {
  constexpr int lanes = Totals::lanes;
  // Independent totals hide the latency of a step, where that is short and registers allow.
  constexpr bool adds_one_input = cursor<Op>::inputs == 1 && requires { typename Op::real; };
  constexpr int streams = Totals::fields <= (adds_one_input ? 2 : 1) ? 4
                          : Totals::fields <= 3                      ? 2
                                                                     : 1;
  Totals totals;
  std::int64_t i = 0;
  if (size >= std::int64_t{4} * lanes && next.is_contiguous()) {
    i = size & -(streams * lanes);
    const auto take_all = [&]<std::size_t... K>(const Op& known, std::index_sequence<K...>) {
      take_turns<Alone>(totals, known, next.contiguous(), i, origin, (void(K), Totals{})...);
    };
    constexpr std::make_index_sequence<streams - 1> others;
    // The shortest steps, those of a real dot product, are a fifth shorter with no sign to flip.
    if constexpr (requires { Op::is_dot; } && Totals::fields <= 3) {
      op.flip == 0 ? take_all(Op{}, others) : take_all(op, others);
    } else {
      take_all(op, others);
    }
  }
  for (; i < size; i += lanes) {
    cursor<Op> here = next.moved(i);
    if (!Alone) here.template read_ahead<lanes>();
    take_elements<Alone>(totals, op, here, i,
                         static_cast<int>(lesser<std::int64_t>(size - i, lanes)), origin);
  }
  return totals;
}

/// Merges the lanes of each of `count` totals, and leaves that of the k-th in lane k of the first.
/// A round halves each row's lanes and puts two rows in one vector, so no lane idles.
template <int Span = 1, class Totals>
void merge_lanes(Totals* rows, int count) {
  for (int k = 0; k < count; k += 2) {
    Totals left;
    Totals right;
    Totals::for_each_field(
        [](auto& low, auto& high, auto x, auto y) { trade<Span>(low = x, high = y); }, left, right,
        rows[k], rows[lesser(k + 1, count - 1)]);
    left.merge(right);
    Totals::for_each_field([](auto& to, auto x) { to = x; }, rows[k / 2], left);
  }
  if constexpr (2 * Span < Totals::lanes) merge_lanes<2 * Span>(rows, (count + 1) / 2);
}

template <class Totals, class Tile>
[[gnu::noinline, gnu::flatten]] static void publish_rows(Totals* rows, int count, Tile& tile,
                                                         int first) {
  merge_lanes(rows, count);
  rows[0].publish(tile, first);
}

/// Room for totals that are not set to the identity, as few of them may be used.
template <class Totals, int Count>
union totals_room {
  Totals at[Count];
  totals_room() {}  // NOLINT(modernize-use-equals-default)

  void set(int k, const Totals& totals) {
    Totals::for_each_field([](auto& to, auto x) { to = x; }, at[k], totals);
  }

  [[nodiscard]] Totals get(int k) const {
    Totals totals;
    Totals::for_each_field([](auto& to, auto x) { to = x; }, totals, at[k]);
    return totals;
  }
};

template <class Op, depth Depth, class Tile>
void run(along_rows<Op, Depth, Tile>& work) {
  using totals = totals_for<Op, Depth>;
  constexpr int lanes = totals::lanes;
  constexpr bool takes_rows =
      Depth != depth::plain && cursor<Op>::inputs <= 2 && !cursor<Op>::writes;
  const row_list& rows = work.rows;
  for (int first = 0; first < rows.count; first += lanes) {
    const int count = lesser(rows.count - first, lanes);
    if constexpr (takes_rows) {
      const size_range sizes =
          2 * count > lanes ? range_of<lanes>(rows.size + first, count) : size_range{};
      // Turning costs about twice as much for an element, and spares what three vectors cost a row.
      if (2 * count > lanes && (sizes.longest - 2 * lanes) * 2 * count <= sizes.sum) {
        const row_group group{rows.row + first, rows.begin + first, rows.size + first, count,
                              rows.count - 1 - first};
        fold_short_rows<totals>(work, typename Op::inputs{}, group, rows.origin + first,
                                sizes.shortest, sizes.longest)
            .publish(work.totals, first);
        continue;
      }
    }
    const Op op = work.op;  // A copy that no store can alias.
    totals_room<totals, takes_rows ? lanes : 1> room;
    for (int k = first; k < first + count; ++k) {
      cursor<Op> start = cursor<Op>{work.data}.moved(rows.begin[k], rows.row[k], work.steps);
      room.set(k - first,
               fold_row<totals>(op, start, rows.size[k], splat<doubles>(rows.origin[k])));
    }
    publish_rows(room.at, count, work.totals, first);
  }
}

/// Reads a few rows of the matrix side by side, from left to right, and asks for the next few.
template <class Op, depth Depth, class Tile>
void run(down_columns<Op, Depth, Tile>& work) {
  using totals = totals_for<Op, Depth>;
  using positions = positions_in<totals>;
  constexpr int lanes = totals::lanes;
  const Op op = work.op;
  const panel columns = work.columns;
  const std::int64_t steps[] = {work.steps[0], work.steps[1]};
  cursor<Op> corner = cursor<Op>{work.data}.moved(0, columns.first, steps);
  const std::int64_t row_bytes = corner.data.at[0].stride * std::int64_t{access<Op>::widest};
  const std::int64_t ahead_rows = greater<std::int64_t>(page_bytes / (std::abs(row_bytes) + 1), 8);
  const std::int64_t rows_together = lesser<std::int64_t>(ahead_rows, 32);
  const bool is_usual =
      columns.order == nullptr && steps[0] == 1 && (cursor<Op>::inputs == 1 || steps[1] == 0);

  totals_room<totals, panel_columns / lanes> room;
  std::int64_t top = columns.begin;
  do {
    const std::int64_t bottom = lesser(top + rows_together, columns.end);
    for (int c = 0; c < columns.count; c += lanes) {
      const int count = lesser(columns.count - c, lanes);
      cursor<Op> strip = corner.moved(0, c, steps);
      doubles origin{};
      if constexpr (requires { op.origin; }) {
        origin = load_first<doubles>(columns.origins + c, count);
      }
      totals sums = top == columns.begin ? totals{} : room.get(c / lanes);
      const auto take_strip = [&](const std::int64_t* across, int wide, const unsigned* order) {
        for (std::int64_t i = top; i < bottom; ++i) {
          cursor<Op> here = strip.moved(order != nullptr ? order[i] : i);
          const std::int64_t rows_on =
              order == nullptr
                  ? ahead_rows
                  : std::int64_t{order[lesser(i + rows_together, columns.end - 1)]} - order[i];
          prefetch(here.data.at[0].pointer, rows_on * row_bytes);
          here.template visit_across<lanes>(across, wide, [&](auto... x) {
            const auto at = splat<positions>(static_cast<lane_of<positions>>(i - columns.begin));
            sums.take(op, at, origin, x...);
          });
        }
      };
      // Where a step is short, the tests around it would take as long as it does.
      constexpr std::int64_t usual_steps[] = {1, 0};
      totals::fields <= 3 && is_usual&& count == lanes ? take_strip(usual_steps, lanes, nullptr)
                                                       : take_strip(steps, count, columns.order);
      room.set(c / lanes, sums);
    }
    top = bottom;
  } while (top < columns.end);
  for (int c = 0; c < columns.count; c += lanes) {
    room.at[c / lanes].publish(work.totals[c / tile_rows], c % tile_rows);
  }
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
