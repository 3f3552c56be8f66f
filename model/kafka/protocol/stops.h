// The ways in which a broker stops, and LogLoader at its restart.

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

void StartProcess(const Config& config, Broker& broker, Offset hw);
// The broker loses all that it has in memory.
void StopProcess(const Config& config, State& state, BrokerId id);
// It also loses its log from `kept` on.
void LosePower(const Config& config, State& state, BrokerId id, Offset kept);
// The broker's half of a controlled shutdown. The controller's is to fence it.
void StopCleanly(const Config& config, State& state, BrokerId id);

BrokerSet DownForGood(const Config& config, const State& state);

void AddStopsAndRestarts(const Config& config, const State& state, const Scope& scope,
                         KafkaSteps& steps);

}  // namespace replicheck::kafka
