// The tables of the groups whose trials are cases.

#include <fmt/core.h>

#include <functional>
#include <map>

#include "aligned.hpp"
#include "report.hpp"
#include "standings.hpp"

namespace benchmark {
namespace {

/// The standings of one group, with the names that they use in the order of their first use.
struct group_standings {
  std::vector<standing> all;
  std::vector<std::string> back_ends;
  std::vector<std::string> types;

  group_standings(const std::vector<record>& records, const std::string& group) {
    for (const standing& entry : standings_of(records)) {
      if (entry.ours->group != group) continue;
      all.push_back(entry);
      place_of(entry.ours->contender, back_ends);
      place_of(entry.ours->work.type, types);
    }
  }
};

std::string short_name(const std::string& contender) {
  return contender.substr(contender.rfind(':') + 1);
}

std::string ratio_digits(double ratio) {
  return ratio < 0.001 ? "<0.001" : fmt::format("{:.{}f}", ratio, ratio < 0.1 ? 3 : 2);
}

std::string ratio_text(const standing& entry) {
  if (entry.ours->failed()) return "FAILED";
  if (!entry.ratio) return "-";
  return ratio_digits(*entry.ratio) + (entry.is_miss() ? "!" : "");
}

std::string microseconds_digits(double seconds) {
  const double microseconds = 1e6 * seconds;
  return fmt::format("{:.{}f}", microseconds, microseconds < 100 ? 1 : 0);
}

std::string microseconds_text(const record* entry) {
  return entry == nullptr || !entry->seconds ? "-" : microseconds_digits(*entry->seconds);
}

std::string range_text(const std::optional<range>& ends, std::string (*digits)(double)) {
  return ends ? fmt::format(" ({}-{})", digits(ends->least), digits(ends->greatest)) : "";
}

std::string ranged_microseconds_text(const record* entry) {
  if (entry == nullptr) return "-";
  return microseconds_text(entry) + range_text(range_of(entry->rounds), microseconds_digits);
}

row ranged_row_of(const standing& entry) {
  const record& ours = *entry.ours;
  return {ours.work.operation,
          ours.work.type,
          ratio_text(entry) + range_text(entry.ratio_range, ratio_digits),
          entry.least > 0 ? fmt::format("{}", entry.least) : "",
          ranged_microseconds_text(&ours),
          entry.yardstick != nullptr ? entry.yardstick->contender : "-",
          ranged_microseconds_text(entry.yardstick),
          ours.outcome.second_passes != 0 ? std::to_string(ours.outcome.second_passes) : ""};
}

/// The standings of one case, by back end and type.
using case_standings = std::map<std::pair<std::string, std::string>, const standing*>;

row row_of(const std::string& name, const case_standings& found, const group_standings& group) {
  const auto for_each_type = [&](const std::string& back_end,
                                 const std::function<std::string(const standing&)>& text_of) {
    std::string text;
    for (const std::string& type : group.types) {
      const auto entry = found.find({back_end, type});
      text += (text.empty() ? "" : "/") + (entry == found.end() ? "-" : text_of(*entry->second));
    }
    return text;
  };
  row cells{name};
  for (const std::string& back_end : group.back_ends) {
    cells.push_back(for_each_type(back_end, ratio_text));
  }
  std::string passes;
  for (const std::string& back_end : group.back_ends) {
    cells.push_back(
        for_each_type(back_end, [](const standing& one) { return microseconds_text(one.ours); }));
    bool any = false;
    const std::string counts = for_each_type(back_end, [&](const standing& one) {
      any = any || one.ours->outcome.second_passes != 0;
      return std::to_string(one.ours->outcome.second_passes);
    });
    if (any) passes += (passes.empty() ? "" : ", ") + short_name(back_end) + " " + counts;
  }
  cells.push_back(for_each_type(group.back_ends.front(), [](const standing& one) {
    return microseconds_text(one.label->beside.empty() ? one.yardstick : nullptr);
  }));
  cells.push_back(passes);
  return cells;
}

/// The steps of one series on one back end.
struct series_summary {
  std::size_t steps = 0;
  std::size_t misses = 0;
  std::map<std::string, const standing*> worst_by_type;

  void add(const standing& step) {
    ++steps;
    misses += step.is_miss() ? 1 : 0;
    const standing*& worst = worst_by_type[step.ours->work.type];
    if (worst == nullptr || step.margin() < worst->margin()) worst = &step;
  }

  [[nodiscard]] std::string worst_text(const std::string& type) const {
    if (!worst_by_type.contains(type)) return "";
    const standing& worst = *worst_by_type.at(type);
    const auto passes = worst.ours->outcome.second_passes;
    return fmt::format("{}@{}", ratio_text(worst), worst.label->extent) +
           (passes == 0 ? "" : fmt::format("*{}", passes));
  }
};

}  // namespace

void print_cases(const std::vector<record>& records, const std::string& name) {
  const group_standings group{records, name};
  if (group.all.empty()) return;
  std::vector<std::string> names;
  std::map<std::string, case_standings> cases;
  for (const standing& entry : group.all) {
    const workload& work = entry.ours->work;
    if (!cases.contains(work.operation)) names.push_back(work.operation);
    cases[work.operation][{entry.ours->contender, work.type}] = &entry;
  }

  row heading{"case"};
  for (const char* suffix : {"", " us"}) {
    for (const std::string& back_end : group.back_ends) {
      heading.push_back(short_name(back_end) + suffix);
    }
  }
  heading.insert(heading.end(), {"peer us", "second passes"});
  std::vector<row> rows{heading};
  for (const std::string& one : names) rows.push_back(row_of(one, cases[one], group));

  std::string types;
  for (const std::string& type : group.types) types += (types.empty() ? "" : "/") + type;
  fmt::print("{}: the yardstick's time over twinvec's, for {}; ! marks a miss\n", name, types);
  print_aligned(rows);
  fmt::print("\n");
}

void print_ranged_cases(const std::vector<record>& records, const std::string& name) {
  const group_standings group{records, name};
  if (group.all.empty()) return;
  std::vector<std::string> names;
  std::map<std::size_t, std::vector<row>> cases;
  for (const standing& entry : group.all) {
    cases[place_of(entry.ours->work.operation, names)].push_back(ranged_row_of(entry));
  }
  std::vector<row> rows{
      {"case", "type", "ratio", "target", "twinvec us", "yardstick", "its us", "second passes"}};
  for (const auto& [place, lines] : cases) rows.insert(rows.end(), lines.begin(), lines.end());
  fmt::print(
      "{}: the yardstick's time over twinvec's; medians (range of the rounds); ! marks a miss\n",
      name);
  print_aligned(rows);
  fmt::print("\n");
}

void print_worst_steps(const std::vector<record>& records, const std::string& name) {
  const group_standings group{records, name};
  if (group.all.empty()) return;
  std::vector<std::string> names;
  std::map<std::pair<std::string, std::string>, series_summary> summaries;
  for (const standing& step : group.all) {
    if (!step.is_scored()) continue;
    place_of(step.label->series, names);
    summaries[{step.ours->contender, step.label->series}].add(step);
  }

  std::vector<row> rows;
  for (const std::string& back_end : group.back_ends) {
    row heading{short_name(back_end), "missed"};
    heading.insert(heading.end(), group.types.begin(), group.types.end());
    rows.push_back(heading);
    for (const std::string& series : names) {
      const series_summary& summary = summaries[{back_end, series}];
      row cells{series, fmt::format("{}/{}", summary.misses, summary.steps)};
      for (const std::string& type : group.types) cells.push_back(summary.worst_text(type));
      rows.push_back(cells);
    }
  }
  fmt::print("{}: the worst ratio @ its width or size; ! marks a miss, *N second passes\n", name);
  print_aligned(rows);
  fmt::print("\n");
}

}  // namespace benchmark
