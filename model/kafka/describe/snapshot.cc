#include "model/kafka/describe/snapshot.h"

#include "absl/strings/str_cat.h"
#include "model/kafka/describe/wording.h"

namespace replicheck::kafka {
namespace {

LogView LogViewOf(const Config& config, const State& state, const Broker& broker) {
  LogView view{.leo = config.RealOffset(broker.log.leo()), .hw = config.RealOffset(broker.hw)};
  for (int offset = 0; offset < broker.log.leo(); ++offset) {
    const MessageId message = state.message_of(broker.log[offset]);
    view.cells.push_back({.offset = config.RealOffset(offset),
                          .span = config.RealOffset(offset + 1) - config.RealOffset(offset),
                          .label = state.holes.contains(broker.log[offset]) ? "hole"
                                   : message == kNoMessage                  ? "…"
                                                                            : MessageName(message),
                          .epoch = state.epoch_of(broker.log[offset])});
  }
  return view;
}

std::string RoleBadge(const State& state, BrokerId id) {
  const Broker& broker = state.broker(id);
  if (!broker.running()) return "down";
  if (broker.leads()) return state.controller.leader == id ? "leader" : "stale leader";
  return broker.follows() ? "follower" : "no role";
}

Party BrokerParty(const Config& config, const State& state, BrokerId id) {
  const Broker& broker = state.broker(id);
  const bool has_role = broker.leads() || broker.follows();
  Party party{.name = BrokerName(id),
              .up = broker.running(),
              .badges = {RoleBadge(state, id)},
              .log = LogViewOf(config, state, broker),
              .facts = {{"epoch", has_role ? absl::StrCat(broker.epoch) : "none"},
                        {"leader", BrokerName(broker.leads() ? id : broker.leader)},
                        {"isr_as_leader", Members(broker.isr)}}};
  if (config.rules.async_isr) party.facts.push_back({"proposed_isr", Members(broker.proposed_isr)});
  if (state.controller.isr.contains(id)) party.badges.emplace_back("ISR");
  if (state.controller.elr.contains(id)) party.badges.emplace_back("ELR");
  if (state.controller.fenced.contains(id) && broker.running()) party.badges.emplace_back("fenced");
  if (broker.unregistered) party.badges.emplace_back("unregistered");
  return party;
}

}  // namespace

Snapshot SnapshotOf(const Config& config, const State& state) {
  const Controller& controller = state.controller;
  Snapshot parties = {
      {.name = "producer",
       .facts = {{"sent", MessageNames(MessageSet::UpTo(state.sent))},
                 {"acknowledged", MessageNames(state.messages_of(state.acknowledged))}}},
      {.name = "controller",
       .facts = {{"leader", BrokerName(controller.leader)},
                 {"epoch", std::int64_t{controller.epoch}},
                 {"isr", Members(controller.isr)}}}};
  if (config.rules.elr) parties.back().facts.push_back({"elr", Members(controller.elr)});
  for (const BrokerId id : config.brokers()) parties.push_back(BrokerParty(config, state, id));

  Party consumer{.name = "consumer"};
  if (config.clients.reader) {
    consumer.facts.push_back({"read", MessageNames(state.messages_of(state.consumer.read))});
  }
  if (config.clients.offset_watcher) {
    consumer.facts.push_back({"latest_offset", config.RealOffset(state.latest_reported)});
  }
  if (config.clients.application) {
    consumer.facts.push_back({"position", config.RealOffset(state.consumer.position)});
    consumer.facts.push_back({"processed", MessageNames(state.consumer.processed)});
  }
  if (!consumer.facts.empty()) parties.push_back(std::move(consumer));
  return parties;
}

}  // namespace replicheck::kafka
