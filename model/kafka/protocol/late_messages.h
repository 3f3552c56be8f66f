// Messages between a follower and its leader that arrive after the follower has stopped or changed
// role. Each follower has at most one on its way.

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

void ClearLate(Broker& broker);

// Call these just before a broker stops or changes role. They keep the request or the answer that
// it has on its way.
void LeaveLateMessageOnStop(const Config& config, State& state, BrokerId id);
void LeaveLateMessageOnNewRole(const Config& config, State& state, BrokerId id);

// The broker's late message arrives, if it has one and the receiver would take it.
void AddLateMessageStep(const Config& config, const State& state, const Scope& scope, BrokerId id,
                        KafkaSteps& steps);

}  // namespace replicheck::kafka
