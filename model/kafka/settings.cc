#include "model/kafka/settings.h"

#include "checker/plan.h"
#include "model/kafka/setting_table.h"
#include "text/status.h"
#include "text/words.h"

namespace replicheck::kafka {

namespace {

std::vector<std::string> LimitedKinds(const Config& config) {
  std::vector<std::string> limits;
  for (const FaultInfo& info : kFaults) {
    const int limit = config.fault_limits[info.fault];
    if (limit > 0 && limit != kUnlimitedFaults) limits.push_back(Counted(limit, info.noun));
  }
  return limits;
}

std::string FaultsText(const Config& config) {
  const std::string total = "at most " + Counted(config.max_faults, "fault");
  if (config.fault_limits == AnyFaults(config.max_faults)) return total + " of any kind";
  const std::string kinds = Listed(LimitedKinds(config));
  return config.fault_limits.Sum() == config.max_faults ? "at most " + kinds
                                                        : total + ", from among " + kinds;
}

std::string UnlimitedFaultsText(const Config& config) {
  if (config.fault_limits == AnyFaults(kUnlimitedFaults)) return "any number of faults of any kind";
  std::vector<std::string> endless;
  for (const FaultInfo& info : kFaults) {
    if (config.fault_limits[info.fault] == kUnlimitedFaults) endless.push_back(Plural(info.noun));
  }
  const std::vector<std::string> limited = LimitedKinds(config);
  return "any number of " + Listed(endless) +
         (limited.empty() ? "" : ", and at most " + Listed(limited));
}

}  // namespace

std::vector<OptionSpec> ConfigOptions() {
  std::vector<OptionSpec> specs;
  for (const SettingRow& row : SettingTable()) specs.push_back(row.spec);
  return specs;
}

absl::StatusOr<Config> ReadConfig(const Options& options) {
  Config config;
  for (const SettingRow& row : SettingTable()) RETURN_IF_ERROR(row.read(options, config));
  return config;
}

std::vector<Setting> SettingsOf(const Config& config, const Options& given) {
  std::vector<Setting> settings;
  for (const SettingRow& row : SettingTable()) {
    for (const std::string& value : row.write(config, given)) {
      settings.push_back({row.spec.name, value});
    }
  }
  return settings;
}

std::vector<Setting> TraceSettingsOf(const Config& config, const Options& given) {
  std::vector<Setting> settings = SettingsOf(config, given);
  if (config.revision == kRevision) settings.push_back({kRevisionOption, absl::StrCat(kRevision)});
  return settings;
}

std::string BoundsText(const Config& config) {
  const std::string size =
      Counted(config.replicas, "replica") + ", " + Counted(config.writes, "write");
  if (config.max_faults == 0) return size + " and no faults";
  const std::string faults = config.unlimited() ? UnlimitedFaultsText(config) : FaultsText(config);
  if (config.at_once >= config.replicas) return size + " and " + faults;
  return absl::StrCat(size, " and ", faults, ", with at most ", Counted(config.at_once, "broker"),
                      " unhealthy at once");
}

}  // namespace replicheck::kafka
