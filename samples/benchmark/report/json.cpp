#include <fstream>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "report.hpp"
#include "standings.hpp"

namespace benchmark {
namespace {

using json = nlohmann::ordered_json;

json json_of(const range& ends) { return json::array({ends.least, ends.greatest}); }

json json_of(const record& entry) {
  json object;
  object["group"] = entry.group;
  object["operation"] = entry.work.operation;
  object["type"] = entry.work.type;
  object["n"] = entry.work.n;
  object["bytes"] = entry.work.bytes;
  if (entry.work.condition) object["condition"] = *entry.work.condition;
  object["contender"] = entry.contender;
  if (entry.seconds) object["seconds"] = *entry.seconds;
  if (const std::optional<range> ends = range_of(entry.rounds)) {
    object["seconds_range"] = json_of(*ends);
    object["rounds"] = entry.rounds;
  }
  if (entry.outcome.ulps) object["ulps"] = *entry.outcome.ulps;  // null if too many for a double
  if (entry.outcome.second_passes != 0) {
    object["second_pass"] = true;
    object["second_passes"] = entry.outcome.second_passes;
  }
  object["passed"] = !entry.failed();
  if (entry.failed()) object["failure"] = entry.outcome.failure;
  return object;
}

json json_of(const score& entry) {
  json object;
  object["target"] = entry.target;
  object["operation"] = entry.operation;
  object["type"] = entry.type;
  object["least"] = entry.least;
  if (!entry.failed) object["ratio"] = entry.ratio;
  object["peer"] = entry.peer;
  if (!entry.worst_case.empty()) object["worst_case"] = entry.worst_case;
  object["met"] = entry.met();
  return object;
}

template <class Entry>
json json_of(const std::vector<Entry>& entries) {
  json list = json::array();
  for (const Entry& entry : entries) list.push_back(json_of(entry));
  return list;
}

/// The records, each with its standing if it has one.
json results_of(const std::vector<record>& records) {
  json list = json_of(records);
  for (const standing& entry : standings_of(records)) {
    json& object = list[static_cast<std::size_t>(entry.ours - records.data())];
    if (entry.ratio) object["ratio"] = *entry.ratio;
    if (entry.ratio_range) object["ratio_range"] = json_of(*entry.ratio_range);
    if (entry.least > 0) object["least"] = entry.least;
    if (entry.yardstick != nullptr) object["peer"] = entry.yardstick->contender;
    if (entry.label->is_swept()) {
      object["series"] = entry.label->series;
      object["extent"] = entry.label->extent;
    }
    if (!entry.label->beside.empty()) object["beside"] = entry.label->beside;
  }
  return list;
}

}  // namespace

void write_json(const std::string& path, const findings& found, const std::vector<score>& scores,
                const std::string& method) {
  json document;
  for (const auto& [name, value] : found.platform) document["platform"][name] = value;
  document["method"] = method;
  document["notes"] = found.notes;
  if (found.workspace_bytes) document["workspace_bytes"] = *found.workspace_bytes;
  document["targets"] = json_of(scores);
  document["results"] = results_of(found.records);

  std::ofstream file{path};
  file << document.dump(1, ' ', false, json::error_handler_t::replace) << '\n';
  file.close();
  if (!file) throw std::runtime_error{"cannot write " + path};
}

}  // namespace benchmark
