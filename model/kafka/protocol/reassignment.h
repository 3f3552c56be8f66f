// The operator's requests to move the partition. partition_change.cc completes them.

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

void AddReassignmentSteps(const Config& config, const State& state, KafkaSteps& steps);

}  // namespace replicheck::kafka
