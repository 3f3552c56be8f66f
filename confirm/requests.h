// Our own requests about a topic's one partition, each to a node on a loopback port.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace replicheck::confirm {

inline constexpr char kTopic[] = "replicheck";

// Kafka's admin interface, as the controller serves it.
absl::Status CreateTopic(int port, const std::vector<int>& replicas,
                         const std::map<std::string, std::string>& settings,
                         const std::string& topic = kTopic);
absl::Status DeleteTopic(int port, const std::string& topic);
absl::Status ReorderReplicas(int port, const std::vector<int>& replicas,
                             const std::string& topic = kTopic);
absl::Status ElectPreferredLeader(int port, const std::string& topic = kTopic);

// These ask a broker about itself, and change nothing there.
absl::StatusOr<std::int64_t> AskHighWatermark(int port, const std::string& topic = kTopic);
// The epoch in which it believes that it leads, if it does.
absl::StatusOr<std::optional<int>> AskLeaderEpoch(int port, const std::string& topic = kTopic);

// A request to append one record. `acks` is 0, 1 or -1.
std::string ProduceRequest(const std::string& topic, int acks, const std::string& value);
// The error code in the answer to it.
int ProduceError(const std::string& response);

}  // namespace replicheck::confirm
