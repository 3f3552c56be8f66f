// Partition and AlterPartitionManager: the leader's side of changing the ISR.

#pragma once

#include "model/kafka/protocol/leader.h"
#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

// The leader takes `isr`, from the version of this age, as settled.
void AdoptIsr(const Config& config, State& state, BrokerId id, BrokerSet isr, int age);
void TryToExpandIsr(const Config& config, State& state, BrokerId id, const FetchRequest& request);

void AddIsrChangeSteps(const Config& config, const State& state, const Scope& scope,
                       KafkaSteps& steps);

}  // namespace replicheck::kafka
