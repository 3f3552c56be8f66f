// The keys of a broker's and a topic's configuration, whatever form of file they come in.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/settings/findings.h"

namespace replicheck::settings {

std::optional<TopicSetting> SettingOfBrokerKey(const std::string& key);
std::optional<TopicSetting> SettingOfTopicKey(const std::string& key);

// Whether only a broker's configuration has this key.
bool MarksBroker(const std::string& key);
// Whether ReadBroker has any use for this key.
bool MattersToBroker(const std::string& key);

// A node's static configuration. Of two entries with one key, the later wins.
absl::Status ReadBroker(const std::vector<Entry>& entries, Source& node, Findings& findings);

// Takes in the entry if it gives the node's id, roles or metadata mode.
absl::Status ReadNodeIdentity(const Entry& entry, Source& node, Findings& findings);

// A topic's own configuration.
absl::Status ReadTopicConfig(const std::vector<Entry>& entries, Source& topic, Findings& findings);

}  // namespace replicheck::settings
