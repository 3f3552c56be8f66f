// The ways in which a broker stops, and LogLoader at its restart.

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

// The broker loses all that it has in memory.
void StartProcess(const Config& config, Broker& broker, Offset hw);
void StopProcess(const Config& config, State& state, BrokerId id);

void AddStopsAndRestarts(const Config& config, const State& state, KafkaSteps& steps);

}  // namespace replicheck::kafka
