#include "model/kafka/protocol/views.h"

namespace replicheck::kafka {
namespace {

bool ReadsFencings(const Config& config) {
  return config.records_views() && config.rules.isr_eligibility;
}

const View& ViewOf(const State& state, const Broker& leader) {
  return leader.unread_versions == 0 ? state.controller.view : leader.view;
}

}  // namespace

void NoteNewProcess(const Config& config, State& state, BrokerId id) {
  state.back_once.erase(id);
  state.known_back.erase(id);
  if (!ReadsFencings(config)) return;
  const auto note = [id](View& view) {
    view.not_back.insert(id);
    view.returning.insert(id);
    view.fenced_again.erase(id);
  };
  note(state.controller.view);
  int most_unread = 0;
  for (const BrokerId other : config.brokers()) {
    Broker& broker = state.broker(other);
    if (broker.leads() && broker.unread_versions > 0) note(broker.view);
    most_unread = std::max<int>(most_unread, broker.unread_versions);
  }
  for (int age = 1; age < most_unread; ++age) note(state.backlog[age - 1].view);
}

void NoteStop(const Config& config, State& state, BrokerId id) {
  state.fenced_senders.erase(id);
  if (config.always(&Rules::isr_broker_epoch) && state.controller.fenced.contains(id))
    state.known_fenced.insert(id);
}

void NoteFencing(const Config& config, State& state, BrokerId id) {
  if (ReadsFencings(config)) state.controller.view.fenced_again.insert(id);
  state.back_once.erase(id);
  state.known_back.erase(id);
  state.fenced_senders.erase(id);
  if (config.fine_timing && config.ever(&Rules::late_fetch_while_fenced) &&
      config.ever(&Rules::unregistered_fetch) && state.controller.isr.contains(id) &&
      !state.broker(id).registered())
    state.fenced_senders.insert(id);
  if (config.always(&Rules::isr_broker_epoch) &&
      (state.controller.isr.contains(id) || !state.broker(id).registered()))
    state.known_fenced.insert(id);
}

void NoteUnfencing(State& state, BrokerId id) {
  Controller& controller = state.controller;
  controller.unfenced_since.insert(id);
  state.known_fenced.erase(id);
  controller.view.fenced.erase(id);
  controller.view.not_back.erase(id);
}

View FirstView(const Config& config, const Controller& controller) {
  const BrokerSet fenced = ReadsFencings(config) ? controller.fenced : BrokerSet{};
  return {.fenced = fenced,
          .not_back = fenced,
          .returning = fenced,
          .new_min_isr = config.records_views() && controller.new_min_isr};
}

bool KnownAlive(const State& state, const Broker& leader, BrokerId broker) {
  BrokerSet unknown = state.controller.fenced;
  if (leader.unread_versions > 0) unknown = unknown | state.controller.unfenced_since;
  for (int age = 1; age < leader.unread_versions; ++age) {
    unknown = unknown | state.backlog[age - 1].unfenced_since;
  }
  return !unknown.contains(broker);
}

bool MayTakeForAlive(const State& state, const Broker& leader, BrokerId broker) {
  return !ViewOf(state, leader).fenced.contains(broker);
}

// isReplicaIsrEligible. The fetch's broker epoch must be the one that the leader has read.
bool MayTakeForEligible(const Config& config, const State& state, const Broker& leader,
                        const FetchRequest& request) {
  const View& view = ViewOf(state, leader);
  if (view.fenced.contains(request.follower)) return false;
  if (!config.rules_at(leader.stage).isr_broker_epoch || request.without_epoch) return true;
  if (leader.isr_versions_behind == 0 && state.known_fenced.contains(request.follower) &&
      state.broker(request.follower).registered() && !request.from_replaced_process &&
      config.loose_timing)
    return false;
  return request.from_replaced_process
             ? !config.records_views() || view.returning.contains(request.follower)
             : !view.not_back.contains(request.follower);
}

bool MayMissReturn(const Config& config, const State& state, const Broker& leader,
                   BrokerId broker) {
  const View& view = ViewOf(state, leader);
  if (state.known_back.contains(broker)) return false;
  return !config.records_views() || (view.returning | view.fenced_again).contains(broker);
}

bool MayHaveReadMinIsr(const Config& config, const State& state, const Broker& broker) {
  return !config.records_views() || ViewOf(state, broker).new_min_isr;
}

void NoteReturnIsRead(State& state, BrokerId leader, const FetchRequest& request) {
  const BrokerId id = request.follower;
  Broker& reader = state.broker(leader);
  const bool saw_it_fenced = reader.isr_versions_behind == 0 && state.fenced_senders.contains(id);
  if (request.from_replaced_process || (request.without_epoch && !saw_it_fenced)) return;
  if (state.back_once.contains(id) && state.broker(id).late_leader == leader)
    state.known_back.insert(id);
  if (request.without_epoch) return;
  (reader.unread_versions == 0 ? state.controller.view : reader.view).returning.erase(id);
}

}  // namespace replicheck::kafka
