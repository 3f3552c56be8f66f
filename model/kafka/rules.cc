#include "model/kafka/rules.h"

#include <algorithm>

#include "text/status.h"

namespace replicheck::kafka {
namespace {

const std::string& RuleName(RuleField field) {
  return std::ranges::find(RuleTable(), field, &RuleInfo::field)->name;
}

bool InRelease(const RuleInfo& rule, Version version) {
  return rule.since && version >= *rule.since && version != rule.except &&
         !(rule.until && version >= *rule.until);
}

}  // namespace

absl::StatusOr<Rules> ResolveRules(Version version, Metadata metadata, bool suspected_races,
                                   const std::map<std::string, bool>& overrides) {
  Rules rules;
  for (const RuleInfo& rule : RuleTable()) {
    const bool in_mode = rule.only_in.value_or(metadata) == metadata;
    const bool whole_is_on = rule.part_of == nullptr || rules.*rule.part_of;
    bool on = InRelease(rule, version) && in_mode && whole_is_on &&
              (!rule.suspected_race || (suspected_races && metadata == Metadata::kKraft));
    if (const auto chosen = overrides.find(rule.name); chosen != overrides.end()) {
      on = chosen->second;
    }
    rules.*rule.field = on;
    if (!on) continue;
    if (!in_mode) {
      return BadInput("rule ", rule.name, " does not exist with --metadata ",
                      MetadataName(metadata));
    }
    std::vector<RuleField> needs = rule.needs;
    if (rule.part_of != nullptr) needs.push_back(rule.part_of);
    for (const RuleField needed : needs) {
      if (rules.*needed) continue;
      return BadInput("rule ", rule.name, " builds on ", RuleName(needed),
                      ", which is off; add --rule ", RuleName(needed), "=on or --rule ", rule.name,
                      "=off");
    }
  }
  if (rules.cut_to_current_hw && rules.epoch_truncation) {
    return BadInput(
        "rules cut_to_current_hw and epoch_truncation each say where a follower cuts its log, so "
        "only one can be on; use --kafka-version 0.10");
  }
  if (metadata == Metadata::kKraft && !rules.async_isr) {
    return BadInput(
        "rule async_isr cannot be off in KRaft, where a leader has no ZooKeeper to write to");
  }
  return rules;
}

}  // namespace replicheck::kafka
