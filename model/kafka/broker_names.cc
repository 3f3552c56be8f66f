// Symmetry: one state for all that differ only in the brokers' names.

#include <cstring>

#include "model/kafka/reductions.h"

namespace replicheck::kafka {
namespace {

// The parts of a broker that no renaming changes, those that change least often first.
std::array<std::uint64_t, 2> SymmetryKey(const State& state, BrokerId id) {
  const Controller& controller = state.controller;
  const Broker& broker = state.broker(id);
  std::array<std::uint64_t, offsetof(Broker, leader) / 8> words;
  std::memcpy(words.data(), &broker, sizeof(words));
  std::uint64_t rest = 0;
  for (const std::uint64_t word : words) rest = (rest ^ rest >> 29) * 0x9E3779B97F4A7C15 + word;
  const int position =
      controller.leader == kNobody ? 0 : state.broker(controller.leader).positions[id - 1];
  const std::uint64_t standing =
      (controller.leader == id ? 8 : 0) | (controller.isr.contains(id) ? 4 : 0) |
      (controller.fenced.contains(id) ? 2 : 0) | (controller.elr.contains(id) ? 1 : 0);
  return {standing << 32 | broker.epoch << 24 | broker.log.leo() << 16 | position << 8 | broker.hw,
          rest};
}

State Renamed(const Config& config, const State& old, const Renaming& renaming) {
  const auto rename = [&](BrokerId& id) {
    id = id == kNobody ? kNobody : renaming.node[id - 1] + 1;
  };
  const auto rename_all = [&](BrokerSet& set) { set.bits = renaming.set[set.bits]; };
  State state = old;
  int most_unseen = 0;
  for (int i = 0; i < config.replicas; ++i) {
    Broker& broker = state.brokers[renaming.node[i]] = old.brokers[i];
    most_unseen = std::max<int>(most_unseen, broker.unseen);
    rename(broker.leader);
    rename(broker.late_leader);
    if (!broker.leads()) continue;
    rename_all(broker.isr);
    rename_all(broker.proposed_isr);
    for (int j = 0; j < config.replicas; ++j) {
      broker.positions[renaming.node[j]] = old.brokers[i].positions[j];
    }
  }
  Controller& controller = state.controller;
  rename(controller.leader);
  rename(controller.last_known_leader);
  rename(controller.requested);
  rename_all(controller.isr);
  rename_all(controller.elr);
  rename_all(controller.fenced);
  rename_all(controller.returned);
  for (int index = 0; index < most_unseen - 1; ++index) {
    rename(state.backlog[index].leader);
    rename_all(state.backlog[index].isr);
    rename_all(state.backlog[index].returned);
  }
  rename_all(state.milestone_brokers);
  return state;
}

}  // namespace

void SortBrokers(const Config& config, const Symmetry& symmetry, State& state) {
  symmetry.Canonicalize(
      state, [&](int node) { return SymmetryKey(state, node + 1); },
      [&](const State& old, const Renaming& renaming) { return Renamed(config, old, renaming); });
}

}  // namespace replicheck::kafka
