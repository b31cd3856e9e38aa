#include <algorithm>
#include <sstream>

#include "report.hpp"
#include "standings.hpp"
#include "targets.hpp"

namespace benchmark {
namespace {

std::string title_of(const target& goal) {
  std::ostringstream title;
  title << goal.group << ": " << goal.contender << " >= " << goal.least << "x " << goal.versus;
  return title.str();
}

bool covers(const target& goal, const record& ours) {
  return ours.group == goal.group && ours.contender == goal.contender &&
         goal.operations.admits(ours.work.operation) && goal.types.admits(ours.work.type) &&
         (!goal.longest || ours.work.n <= *goal.longest);
}

bool competes(const target& goal, const record& ours, const record& theirs) {
  const std::string& operation =
      goal.peer_operation.empty() ? ours.work.operation : goal.peer_operation;
  return theirs.group == ours.group && theirs.work.operation == operation &&
         theirs.work.type == ours.work.type && theirs.work.n == ours.work.n &&
         (goal.peers.names.empty() ? !theirs.is_twinvec() : goal.peers.admits(theirs.contender));
}

/// The score of one record against its fastest peer; none if it has no peer.
std::optional<score> score_of(const target& goal, const record& ours,
                              const std::vector<record>& records) {
  std::optional<score> worst;
  for (const record& theirs : records) {
    if (!competes(goal, ours, theirs) || (theirs.failed() && !theirs.is_twinvec())) continue;
    const bool failed = ours.failed() || theirs.failed();
    const double ratio = failed ? 0 : theirs.seconds.value_or(0) / ours.seconds.value_or(1);
    if (worst && worst->ratio <= ratio) continue;
    worst = score{.target = title_of(goal),
                  .operation = goal.pooled ? "worst" : ours.work.operation,
                  .type = ours.work.type,
                  .least = goal.least,
                  .ratio = ratio,
                  .peer = theirs.contender,
                  .worst_case = goal.pooled ? ours.work.operation : "",
                  .failed = failed};
  }
  return worst;
}

/// Adds a score for the worst case of each family on one back end, in sweeps or outside them.
void score_families(const std::vector<standing>& standings, const std::string& contender,
                    bool swept, std::vector<score>& scores) {
  for (const family_target& goal : family_targets()) {
    const standing* worst = nullptr;
    for (const standing& entry : standings) {
      if (entry.label->kin != goal.kin || entry.label->is_swept() != swept) continue;
      if (entry.ours->contender != contender || !entry.is_scored()) continue;
      if (worst == nullptr || entry.margin() < worst->margin()) worst = &entry;
    }
    if (worst == nullptr) continue;
    std::ostringstream claim;
    claim.precision(2);
    claim << goal.name << " >= " << worst->least << "x";
    scores.push_back({.target = std::string{swept ? "cliffs" : "cases"} +
                                ": the worst of each family on " + contender,
                      .operation = claim.str(),
                      .type = worst->ours->work.type,
                      .least = worst->least,
                      .ratio = worst->ratio.value_or(0),
                      .peer = worst->yardstick != nullptr ? worst->yardstick->contender : "",
                      .worst_case = worst->ours->work.operation,
                      .failed = worst->ours->failed()});
  }
}

}  // namespace

std::vector<score> score_targets(const std::vector<record>& records) {
  std::vector<score> scores;
  for (const target& goal : speed_targets()) {
    for (const record& ours : records) {
      if (!covers(goal, ours)) continue;
      std::optional<score> next = score_of(goal, ours, records);
      if (!next) continue;
      if (goal.longest) next->worst_case = length_text(ours.work.n);
      const auto earlier = std::ranges::find_if(scores, [&](const score& other) {
        return other.target == next->target && other.operation == next->operation &&
               other.type == next->type;
      });
      if (earlier == scores.end()) {
        scores.push_back(*next);
      } else if (next->ratio < earlier->ratio) {
        *earlier = *next;
      }
    }
  }
  const std::vector<standing> standings = standings_of(records);
  for (const bool swept : {false, true}) {
    for (const char* contender : {"tv::raw", "tv::thrust", "tv::cpu"}) {
      score_families(standings, contender, swept, scores);
    }
  }
  return scores;
}

}  // namespace benchmark
