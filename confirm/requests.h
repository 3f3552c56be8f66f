// Our own requests about the one partition, each to a node on a loopback port.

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
                         const std::map<std::string, std::string>& settings);
absl::Status ReorderReplicas(int port, const std::vector<int>& replicas);
absl::Status ElectPreferredLeader(int port);

// These ask a broker about itself, and change nothing there.
absl::StatusOr<std::int64_t> AskHighWatermark(int port);
// The epoch in which it believes that it leads, if it does.
absl::StatusOr<std::optional<int>> AskLeaderEpoch(int port);

}  // namespace replicheck::confirm
