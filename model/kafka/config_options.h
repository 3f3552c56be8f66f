// The Kafka model's options, and the configuration that they give.

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "checker/trace.h"
#include "model/kafka/config.h"
#include "text/options.h"

namespace replicheck::kafka {

struct FaultInfo {
  const char* option;  // "power-losses"
  const char* noun;    // "power loss"
  const char* help;
};

// In the order of `Fault`.
const std::array<FaultInfo, kFaultKinds>& FaultTable();

std::vector<OptionSpec> ConfigOptions();

// The result has no clients and no reductions: those follow from the properties.
absl::StatusOr<Config> ReadConfig(const Options& options);

// Options that give this configuration again, defaults included. `given` are those it was read
// from.
std::vector<Setting> SettingsOf(const Config& config, const Options& given);

// "3 replicas, 2 writes, at most 1 kill and no other fault".
std::string BoundsText(const Config& config);

}  // namespace replicheck::kafka
