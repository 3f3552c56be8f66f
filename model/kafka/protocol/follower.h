// AbstractFetcherThread and ReplicaFetcherThread.

#pragma once

#include <optional>

#include "model/kafka/protocol/leader.h"
#include "model/kafka/protocol/metadata.h"
#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

// The broker takes up a version that names another leader, or none.
void MakeFollower(const Config& config, State& state, BrokerId id, PartitionVersion version);

// It takes up one that does not list it.
void DeleteReplica(const Config& config, State& state, BrokerId id);

inline bool SendsFetches(const Config& config, const Broker& follower) {
  return follower.role == Role::kFetching &&
         !(follower.unregistered && config.rules_at(follower.stage).fetch_after_registration);
}
FetchRequest NextRequest(const Config& config, const Broker& follower, BrokerId id);

// The follower cuts its log, having heard where its last epoch ends or that this is undefined.
void ApplyEpochAnswer(const Config& config, Broker& follower, std::optional<EpochEnd> answer);
void HandleDivergence(const Config& config, Broker& follower, const FetchAnswer& answer);

// Whether it asks the leader where to cut, again and again, and the answer changes nothing.
bool TruncatesForEver(const Config& config, const State& state, BrokerId id);

void AddFollowerSteps(const Config& config, const State& state, const Scope& scope,
                      KafkaSteps& steps);

}  // namespace replicheck::kafka
