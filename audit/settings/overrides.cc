#include "audit/settings/overrides.h"

#include <limits>

#include "audit/settings/read.h"
#include "audit/settings/values.h"
#include "text/status.h"

namespace replicheck::settings {
namespace {

// The option's value as a settings file would spell it.
absl::StatusOr<std::string> OverrideText(const SettingNames& names, const Options& options) {
  switch (names.setting) {
    case TopicSetting::kReplicas:
    case TopicSetting::kMinIsr: {
      ASSIGN_OR_RETURN(
          const std::int64_t count,
          options.Integer(names.option, 1, 1, std::numeric_limits<std::int16_t>::max()));
      return absl::StrCat(count);
    }
    case TopicSetting::kAcks:
      return options.Choice(names.option, "", {"0", "1", "all", "-1"});
    case TopicSetting::kMetadata:
      return options.Choice(names.option, "", {"zookeeper", "kraft"});
    case TopicSetting::kKafkaVersion:
      if (VersionNumber(options.Text(names.option))) return options.Text(names.option);
      return options.Refuse(names.option, "must be a Kafka version such as 3.7 or 3.7.1");
    default: {
      ASSIGN_OR_RETURN(const bool on, options.Boolean(names.option, false));
      if (names.setting == TopicSetting::kFlushMessages) return absl::StrCat(on ? 1 : kNeverFlush);
      return std::string(on ? "true" : "false");
    }
  }
}

}  // namespace

std::vector<OptionSpec> SettingsOptions() {
  const std::string group = "Supply or override what the files state";
  return {
      {"replicas", "N", "The replication factor", group},
      {"min-isr", "N", "min.insync.replicas", group},
      {"acks", "0|1|all", "The producer's acks", group},
      {"unclean-election", "true|false", "unclean.leader.election.enable", group},
      {"flush-every-write", "true|false", "Whether flush.messages is 1", group},
      {"kafka-version", "V", "The brokers' version; without a patch number, the last patch", group},
      {"metadata", "zookeeper|kraft", "Where the cluster keeps its metadata", group},
      {"elr", "true|false", "Whether eligible leader replicas (KIP-966) are on", group},
      {kProfileOption, "NAME", "An active Spring profile; repeatable", group, true},
  };
}

absl::StatusOr<Values> ReadOverrides(const Options& options) {
  Values values;
  for (const SettingNames& names : kSettings) {
    if (!options.Has(names.option)) continue;
    Entry entry{.origin = {.kind = Origin::Kind::kOption, .key = absl::StrCat("--", names.option)}};
    ASSIGN_OR_RETURN(entry.value, OverrideText(names, options));
    ASSIGN_OR_RETURN(values[names.setting], ParseValue(names.setting, entry));
  }
  return values;
}

}  // namespace replicheck::settings
