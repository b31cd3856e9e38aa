#include "standings.hpp"

#include <algorithm>
#include <unordered_map>

#include "targets.hpp"

namespace benchmark {
namespace {

std::string key_of(const record& entry, const std::string& operation) {
  return entry.group + '/' + entry.work.type + '/' + operation;
}

std::vector<double> paired_ratios(const record& theirs, const record& ours) {
  std::vector<double> ratios(std::min(theirs.rounds.size(), ours.rounds.size()));
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] = theirs.rounds[i] / ours.rounds[i];
  return ratios;
}

}  // namespace

std::optional<range> range_of(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  const auto [least, greatest] = std::ranges::minmax(values);
  return range{least, greatest};
}

std::vector<standing> standings_of(const std::vector<record>& records) {
  std::unordered_map<std::string, std::vector<const record*>> timed;
  for (const record& entry : records) {
    if (!entry.seconds || entry.failed()) continue;
    timed[key_of(entry, entry.work.operation)].push_back(&entry);
  }

  std::vector<standing> standings;
  for (const record& ours : records) {
    if (!ours.is_twinvec() || !ours.work.label) continue;
    const case_label& label = *ours.work.label;
    standing next{.ours = &ours, .label = &label, .least = least_ratio(label, ours.contender)};
    const bool has_peers = label.beside.empty();
    for (const record* theirs :
         timed[key_of(ours, has_peers ? ours.work.operation : label.beside)]) {
      if (has_peers ? theirs->is_twinvec() : theirs->contender != ours.contender) continue;
      if (next.yardstick == nullptr || theirs->seconds < next.yardstick->seconds) {
        next.yardstick = theirs;
      }
    }
    if (next.yardstick != nullptr && ours.seconds && !ours.failed()) {
      next.ratio = next.yardstick->seconds.value_or(0) / ours.seconds.value_or(1);
      next.ratio_range = range_of(paired_ratios(*next.yardstick, ours));
    }
    standings.push_back(next);
  }
  return standings;
}

}  // namespace benchmark
