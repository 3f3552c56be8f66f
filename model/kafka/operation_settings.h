// The rows of the table of settings for zones, old protocols, and what the operator may do.

#pragma once

#include <vector>

#include "model/kafka/setting_table.h"

namespace replicheck::kafka {

inline constexpr const char* kOperationsGroup = "Operations (each may happen at any moment)";

SettingRow MetadataVersionRow();
SettingRow ProtocolVersionRow();
SettingRow MessageFormatRow();
SettingRow ZonesRow();
std::vector<SettingRow> OperationRows();

// Refuses what cannot be, or is not in the model, once every row has been read.
absl::Status CheckCombination(const Options& options, const Config& config);

}  // namespace replicheck::kafka
