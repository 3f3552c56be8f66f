// The server.properties of each node. They change timers and sizes, and no rule of replication.

#pragma once

#include <string>

#include "absl/time/time.h"

namespace replicheck::confirm {

inline constexpr int kControllerId = 100;
inline constexpr absl::Duration kSessionTimeout = absl::Seconds(3);
// For timers that must not fire during a run.
inline constexpr absl::Duration kNever = absl::Hours(6);

struct BrokerPorts {
  int client = 0;
  int replication = 0;
  int replication_link = 0;  // What it tells other brokers to connect to.
  int controller_link = 0;
};

std::string ControllerSettings(const std::string& data_folder, int port);
std::string BrokerSettings(int id, const std::string& data_folder, const BrokerPorts& ports,
                           absl::Duration lag_time);

}  // namespace replicheck::confirm
