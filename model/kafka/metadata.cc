// The metadata log in KRaft, and LeaderAndIsr requests under ZooKeeper. Versions are named by their
// age, 0 for the newest, which keeps partition epochs finite.

#include <algorithm>

#include "model/kafka/protocol.h"

namespace replicheck::kafka {
namespace {

// Whether taking up this version would tell the broker anything.
bool WorthTaking(const Config& config, const State& state, BrokerId id, int age) {
  const Broker& broker = state.broker(id);
  const PartitionVersion version = VersionAt(state, age);
  const bool new_epoch = broker.role == Role::kNone || version.epoch > broker.epoch;
  if (!config.kraft() && (!new_epoch || version.leader == kNobody)) return false;
  if (version.leader == id) return true;
  // To a follower, all versions of one epoch are alike.
  return new_epoch && (age == 0 || VersionAt(state, age - 1).epoch != version.epoch);
}

}  // namespace

PartitionVersion VersionAt(const State& state, int age) {
  const Controller& now = state.controller;
  if (age == 0) return {now.epoch, now.leader, now.isr};
  const OldVersion& old = state.backlog[age - 1];
  return {static_cast<Epoch>(now.epoch - old.epochs_ago),
          old.epochs_ago == 0 ? now.leader : old.leader, old.isr};
}

void Publish(const Config& config, State& state, const Controller& old) {
  Controller& now = state.controller;
  const bool new_epoch = now.epoch != old.epoch;
  int most_unseen = 0;
  for (const BrokerId id : config.brokers()) {
    Broker& broker = state.broker(id);
    if (!broker.running()) continue;
    if (new_epoch || id == now.leader || broker.unseen > 1) {
      broker.unseen = std::min(broker.unseen + 1, kMaxBacklog + 1);
    }
    if (broker.leads()) broker.isr_age = std::min<int>(broker.isr_age + 1, broker.unseen);
    most_unseen = std::max<int>(most_unseen, broker.unseen);
  }
  for (int index = most_unseen - 2; index >= 0; --index) {
    OldVersion& version = state.backlog[index];
    version = index > 0 ? state.backlog[index - 1] : OldVersion{0, kNobody, old.isr, now.returned};
    if (new_epoch && version.epochs_ago++ == 0) version.leader = old.leader;
  }
  now.returned = {};
  now.requested = kNobody;
  state.requested_restarted = false;
}

bool KnownAlive(const State& state, const Broker& leader, BrokerId broker) {
  BrokerSet unknown = state.controller.fenced;
  if (leader.unseen > 0) unknown = unknown | state.controller.returned;
  for (int age = 1; age < leader.unseen; ++age) unknown = unknown | state.backlog[age - 1].returned;
  return !unknown.contains(broker);
}

void AddMetadataSteps(const Config& config, const State& state, KafkaSteps& steps) {
  for (const BrokerId id : config.brokers()) {
    // ZooKeeper's controller sends nothing to a broker that it takes for dead.
    if (!config.kraft() && state.controller.fenced.contains(id)) continue;
    for (std::uint8_t age = 0; age < state.broker(id).unseen; ++age) {
      const PartitionVersion version = VersionAt(state, age);
      if (config.reductions.epoch_order && version.epoch != state.controller.epoch) break;
      if (!WorthTaking(config, state, id, age)) continue;
      State& next = steps.Add({.kind = Kind::kMetadata, .broker = id, .number = age});
      next.broker(id).unseen = age;
      if (version.leader == id) {
        MakeLeader(config, next, id, age);
      } else {
        MakeFollower(config, next, id, version);
      }
    }
  }
}

}  // namespace replicheck::kafka
