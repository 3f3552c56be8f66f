// What the operator changes while the partition runs: min ISR, the ELR, and its leader by force.

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

void AddLiveChanges(const Config& config, const State& state, KafkaSteps& steps);

}  // namespace replicheck::kafka
