// ReplicationControlManager and ClusterControlManager; PartitionStateMachine under ZooKeeper.

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

// Takes the leader's new ISR under ZooKeeper.
void WriteIsr(const Config& config, State& state, BrokerSet isr);

// Whether the controller would take a registration from this restarted broker now.
bool MayRegister(const Config& config, const State& state, BrokerId id);

// What a registration changes for the broker itself.
inline void NoteRegistration(Broker& broker) {
  broker.stopped_cleanly = false;
  if (broker.stage == UpgradeStage::kInstalled) broker.stage = UpgradeStage::kNewBinary;
}

// These act on the step that was added last. If they lead to an election, they repeat that step
// for each broker that can win.
void AcceptAndAnswer(const Config& config, BrokerSet isr, KafkaSteps& steps);
void Fence(const Config& config, BrokerId id, KafkaSteps& steps);
void Register(const Config& config, BrokerId id, KafkaSteps& steps);

void AddControllerSteps(const Config& config, const State& state, KafkaSteps& steps);

}  // namespace replicheck::kafka
