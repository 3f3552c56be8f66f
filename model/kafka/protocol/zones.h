// The faults of whole zones. Kafka's replication itself knows no zones.

#pragma once

#include <vector>

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

// The first replicas of each zone.
std::vector<BrokerSet> ZonesOf(const Config& config);

// The controller has heard from this broker, or of it, so its zone is no longer cut off.
inline void EndZoneCut(State& state, BrokerId id) {
  for (const BrokerId mate : state.broker(id).zone) state.broker(mate).cut_off = false;
}

void AddZoneFaults(const Config& config, const State& state, KafkaSteps& steps);

}  // namespace replicheck::kafka
