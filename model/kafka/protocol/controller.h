// PartitionChangeBuilder and ReplicationControlManager; PartitionStateMachine under ZooKeeper.

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

// Accepts an ISR from the leader.
void ChangeIsr(const Config& config, State& state, BrokerSet isr);

// Whether the controller would take a registration from this restarted broker now.
bool MayRegister(const Config& config, const State& state, BrokerId id);

// These two act on the step that was added last. If they lead to an election, they repeat that step
// for each broker that can win.
void Fence(const Config& config, BrokerId id, KafkaSteps& steps);
void Register(const Config& config, BrokerId id, KafkaSteps& steps);

void AddControllerSteps(const Config& config, const State& state, KafkaSteps& steps);

}  // namespace replicheck::kafka
