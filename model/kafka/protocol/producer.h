// The producer, the outbox that sends again, and Partition.appendRecordsToLeader.

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

bool AcceptsWrites(const Config& config, const Broker& leader);

void AddProducerSteps(const Config& config, const State& state, const Scope& scope,
                      KafkaSteps& steps);

}  // namespace replicheck::kafka
