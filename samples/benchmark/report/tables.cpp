#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "aligned.hpp"
#include "report.hpp"

namespace benchmark {
namespace {

constexpr std::size_t failures_listed = 20;

std::string ulps_text(double ulps) {
  if (ulps > 1e99) return ">1e99";
  return ulps < 1e4 ? fmt::format("{:.0f}", ulps) : fmt::format("{:.0e}", ulps);
}

std::string cell_of(const record& entry, unit shown) {
  if (entry.failed()) return "FAILED";
  const std::uint64_t passes = entry.outcome.second_passes;
  const std::string mark = passes == 0 ? "" : fmt::format(" *{}", passes);
  const double ulps = entry.outcome.ulps.value_or(0);
  if (shown == unit::ulps || !entry.seconds) return ulps_text(ulps) + mark;

  const double value = shown == unit::microseconds
                           ? 1e6 * *entry.seconds
                           : 1e-9 * static_cast<double>(entry.work.bytes) / *entry.seconds;
  const std::string text = fmt::format("{:.{}f}{}", value, value < 100 ? 1 : 0, mark);
  return ulps == 0 ? text : fmt::format("{} ({})", text, ulps_text(ulps));
}

const char* legend_of(unit shown) {
  switch (shown) {
    case unit::gigabytes_a_second: return "GB/s (error in ulps, if any)";
    case unit::microseconds: return "microseconds (error in ulps, if any)";
    default: return "error in ulps";
  }
}

void print_failures(const std::vector<record>& records) {
  std::size_t failures = 0;
  for (const record& entry : records) {
    if (!entry.failed() || ++failures > failures_listed) continue;
    fmt::print("FAILED {}: {} {}, n = {}, {}: {}\n", entry.group, entry.work.operation,
               entry.work.type, length_text(entry.work.n), entry.contender, entry.outcome.failure);
  }
  fmt::print("checks: {} passed, {} failed\n", records.size() - failures, failures);
}

std::string cell_of(const score& entry) {
  const std::string ratio = entry.failed ? "FAILED" : fmt::format("{:.3f}", entry.ratio);
  std::string text = fmt::format("{} {}{}", entry.type, ratio, entry.met() ? "" : "!");
  // The title may name the peer already.
  if (!entry.target.ends_with(entry.peer)) text += " " + entry.peer;
  return entry.worst_case.empty() ? text : text + " at " + entry.worst_case;
}

/// A line for each operation, with a cell for each type.
void print_target(const std::string& title, const std::vector<score>& scores) {
  std::vector<std::string> operations;
  std::vector<row> rows;
  for (const score& entry : scores) {
    if (entry.target != title) continue;
    const std::size_t place = place_of(entry.operation, operations);
    if (place == rows.size()) rows.push_back({"met   ", entry.operation});
    if (!entry.met()) rows[place].front() = "MISSED";
    rows[place].push_back(cell_of(entry));
  }
  fmt::print("{}\n", title);
  print_aligned(rows);
}

}  // namespace

std::string length_text(std::size_t n) {
  return std::has_single_bit(n) ? fmt::format("2^{}", std::countr_zero(n)) : std::to_string(n);
}

void print_trials(const std::vector<record>& records, const std::string& group, unit shown) {
  std::vector<row> rows{{"operation", "type", shown == unit::ulps ? "condition" : "n"}};
  std::vector<std::string> trials{"heading"};
  for (const record& entry : records) {
    if (entry.group != group) continue;
    const workload& work = entry.work;
    const std::string size =
        work.condition ? fmt::format("{:.0e}", *work.condition) : length_text(work.n);
    const std::size_t column = place_of(entry.contender, rows.front());
    const std::size_t line = place_of(work.operation + work.type + size, trials);
    if (line == rows.size()) rows.push_back({work.operation, work.type, size});
    rows[line].resize(std::max(rows[line].size(), column + 1));
    rows[line][column] = cell_of(entry, shown);
  }
  if (rows.size() == 1) return;
  fmt::print("{}: {}; *N: N results took the second pass\n", group, legend_of(shown));
  print_aligned(rows);
  fmt::print("\n");
}

void print_summary(const findings& found, const std::vector<score>& scores) {
  for (const auto& [name, value] : found.platform) fmt::print("{}: {}\n", name, value);
  for (const std::string& note : found.notes) fmt::print("note: {}\n", note);
  print_failures(found.records);
  if (scores.empty() && !found.workspace_bytes) return;

  fmt::print("\nTargets, a GPU's for an H100: twinvec's speed over the peer's; ! marks a miss\n");
  std::vector<std::string> titles;
  for (const score& entry : scores) place_of(entry.target, titles);
  for (const std::string& title : titles) print_target(title, scores);

  auto met = static_cast<std::size_t>(std::ranges::count_if(scores, &score::met));
  std::size_t measured = scores.size();
  if (found.workspace_bytes) {
    const bool small = *found.workspace_bytes < workspace_limit;
    fmt::print("a context's workspace < {} MiB\n", workspace_limit / mebibyte);
    print_aligned({{small ? "met   " : "MISSED", fmt::format("{} bytes", *found.workspace_bytes)}});
    met += small ? 1 : 0;
    ++measured;
  }
  fmt::print("targets: {} met, {} missed\n", met, measured - met);
}

}  // namespace benchmark
