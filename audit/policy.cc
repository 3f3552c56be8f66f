#include "audit/policy.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "program/check_options.h"
#include "text/status.h"
#include "text/words.h"
#include "text/yaml.h"

namespace replicheck::audit {
namespace {

bool FitsPattern(const std::string& name, const std::string& pattern) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

template <class Entry>
const Entry* FirstMatch(const std::vector<Entry>& entries, const settings::Topic& topic) {
  const auto match =
      std::ranges::find_if(entries, [&](const Entry& entry) { return entry.Matches(topic); });
  return match == entries.end() ? nullptr : &*match;
}

template <class Entry>
void WarnOfIdle(const std::vector<Entry>& entries, const std::vector<settings::Topic>& topics,
                std::vector<std::string>& warnings) {
  std::set<const Entry*> used;
  for (const settings::Topic& topic : topics) used.insert(FirstMatch(entries, topic));
  for (const Entry& entry : entries) {
    bool matches = false;
    for (const std::string& pattern : entry.patterns) {
      const PolicyEntry alone{{pattern}, entry.cluster};
      if (std::ranges::any_of(topics, [&](const auto& topic) { return alone.Matches(topic); })) {
        matches = true;
        continue;
      }
      warnings.push_back(absl::StrCat(
          entry.origin, ": '", Printable(pattern), "' matches no topic",
          entry.cluster == "*" ? "" : " in cluster '" + Printable(entry.cluster) + "'"));
    }
    if (matches && !used.contains(&entry)) {
      warnings.push_back(entry.origin +
                         ": this entry has no effect: earlier ones match its topics");
    }
  }
}

// Fills in what every entry has, and returns the values of `own`, its other keys.
absl::StatusOr<Options> ReadEntry(const YamlNode& node, const std::string& file,
                                  std::vector<OptionSpec> own, PolicyEntry& entry) {
  own.push_back({.name = "topics", .value_name = "PATTERN", .repeatable = true});
  own.push_back({"cluster", "PATTERN"});
  ASSIGN_OR_RETURN(Options options, OptionsOfYaml(node, file, own));
  entry.origin = absl::StrCat(file, ":", node.line);
  entry.cluster = options.Text("cluster", entry.cluster);
  for (const OptionValue& pattern : options.All("topics")) entry.patterns.push_back(pattern.text);
  if (entry.patterns.empty()) {
    return BadInput(entry.origin, ": this entry needs 'topics', a pattern such as \"orders.*\"");
  }
  options.Erase("topics");
  options.Erase("cluster");
  return options;
}

absl::StatusOr<DemandEntry> ReadDemandEntry(const YamlNode& node, const std::string& file) {
  DemandEntry entry;
  ASSIGN_OR_RETURN(const Options options, ReadEntry(node, file, DemandOptions(), entry));
  if (options.Names().empty()) {
    return BadInput(entry.origin, ": this demand names no faults; add 'faults: 2' or the like");
  }
  const absl::StatusOr<Demand> demand = ReadDemand(options);
  if (!demand.ok()) {
    const std::string message(demand.status().message());
    return BadInput(message.starts_with(file) ? "" : entry.origin + ": ", message);
  }
  entry.demand = *demand;
  return entry;
}

absl::StatusOr<Waiver> ReadWaiver(const YamlNode& node, const std::string& file) {
  Waiver waiver;
  ASSIGN_OR_RETURN(const Options options,
                   ReadEntry(node, file, {{"reason", "TEXT"}, {"until", "DATE"}}, waiver));
  waiver.reason = options.Text("reason");
  absl::RemoveExtraAsciiWhitespace(&waiver.reason);
  if (waiver.reason.empty()) return BadInput(waiver.origin, ": this waiver needs a 'reason'");
  if (options.Has("until")) {
    absl::CivilDay day;
    if (!absl::ParseCivilTime(options.Text("until"), &day) ||
        absl::FormatCivilTime(day) != options.Text("until")) {
      return options.Refuse("until", "must be a date such as 2030-01-31");
    }
    waiver.until = day;
  }
  return waiver;
}

}  // namespace

bool PolicyEntry::Matches(const settings::Topic& topic) const {
  return FitsPattern(topic.cluster, cluster) &&
         std::ranges::any_of(patterns, [&](const std::string& pattern) {
           return FitsPattern(topic.name, pattern);
         });
}

const DemandEntry* Policy::DemandFor(const settings::Topic& topic) const {
  return FirstMatch(demands, topic);
}

const Waiver* Policy::WaiverFor(const settings::Topic& topic) const {
  return FirstMatch(waivers, topic);
}

std::vector<std::string> Policy::Warnings(const std::vector<settings::Topic>& topics) const {
  std::vector<std::string> warnings;
  WarnOfIdle(demands, topics, warnings);
  WarnOfIdle(waivers, topics, warnings);
  for (const Waiver& waiver : expired) {
    warnings.push_back(
        absl::StrCat(waiver.origin, ": this waiver expired after ",
                     absl::FormatCivilTime(waiver.until.value_or(absl::CivilDay()))));
  }
  return warnings;
}

absl::StatusOr<Policy> ReadPolicy(const std::string& path, absl::CivilDay today) {
  ASSIGN_OR_RETURN(const YamlNode root, ReadYaml(path));
  const std::string file = Printable(path);
  RETURN_IF_ERROR(CheckSchema(root, file));
  RETURN_IF_ERROR(OptionsOfYaml(root, file, {}, {"schema", "demands", "waivers"}).status());
  for (const char* key : {"demands", "waivers"}) {
    if (root[key].IsList() || root[key].IsNull()) continue;
    return BadInput(file, ":", root[key].key_line, ": ", key,
                    " must be a list, each entry starting with '- topics:'");
  }
  Policy policy;
  for (const YamlNode& node : root["demands"].children) {
    ASSIGN_OR_RETURN(policy.demands.emplace_back(), ReadDemandEntry(node, file));
  }
  for (const YamlNode& node : root["waivers"].children) {
    ASSIGN_OR_RETURN(Waiver waiver, ReadWaiver(node, file));
    const bool in_force = waiver.until.value_or(today) >= today;
    (in_force ? policy.waivers : policy.expired).push_back(std::move(waiver));
  }
  return policy;
}

}  // namespace replicheck::audit
