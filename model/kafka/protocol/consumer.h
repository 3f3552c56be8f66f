// Three consumers: one that reads, one that asks for the latest offset, and the application's.

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

bool ReportsLatestOffset(const Config& config, const Broker& leader);

void AddConsumerSteps(const Config& config, const State& state, const Scope& scope,
                      KafkaSteps& steps);

}  // namespace replicheck::kafka
