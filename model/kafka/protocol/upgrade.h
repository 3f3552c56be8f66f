// A rolling upgrade: the binaries one node at a time, and then the metadata version. The features
// rise last, as a change of the ELR.

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

void AddUpgradeSteps(const Config& config, const State& state, KafkaSteps& steps);

}  // namespace replicheck::kafka
