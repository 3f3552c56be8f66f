#include "model/kafka/kafka_model.h"

#include "model/kafka/protocol.h"

namespace replicheck::kafka {

std::vector<State> KafkaModel::FirstStates() const {
  constexpr BrokerId kFirstLeader = 1;
  const Offset base = config_.base();
  State state;
  state.controller.leader = kFirstLeader;
  state.controller.isr = config_.brokers();
  state.records = base;
  state.committed = RecordSet::UpTo(base);
  if (config_.clients.application) state.consumer.position = base;
  if (config_.clients.offset_watcher) state.latest_reported = base;
  for (const BrokerId id : config_.brokers()) {
    Broker& broker = state.broker(id);
    if (base != 0) AppendRecord(config_, state, broker, base);
    broker.hw = broker.saved_hw = broker.flushed = base;
    broker.role = id == kFirstLeader ? Role::kLeader : Role::kFetching;
    if (id == kFirstLeader) continue;
    broker.leader = kFirstLeader;
    state.broker(kFirstLeader).set_position(id, base);
  }
  Broker& leader = state.broker(kFirstLeader);
  leader.isr = config_.brokers();
  if (config_.rules.epoch_on_election) leader.cache.Assign(0, 0, /*evicting=*/true);
  return {state};
}

void KafkaModel::Successors(const State& state, KafkaSteps& steps) const {
  AddProducerSteps(config_, state, steps);
  AddFollowerSteps(config_, state, steps);
  AddLeaderSteps(config_, state, steps);
  AddMetadataSteps(config_, state, steps);
  AddFaultSteps(config_, state, steps);
  AddControllerSteps(config_, state, steps);
  AddConsumerSteps(config_, state, steps);
  for (auto& step : steps.all()) ForgetAtOnce(step.state);
  if (state.milestones == milestones_.size()) return;
  for (auto& step : steps.all()) PassMilestone(step.state);
}

void KafkaModel::PassMilestone(State& state) const {
  BrokerSet passed;
  for (const BrokerId id : state.milestones == 0 ? config_.brokers() : state.milestone_brokers) {
    if (milestones_[state.milestones](config_, state, id)) passed.insert(id);
  }
  if (passed.empty()) return;
  ++state.milestones;
  state.milestone_brokers = passed;
}

Fairness KafkaModel::FairnessOf(const Action& action) {
  static_assert(kKindNames.size() * kMaxBrokers <= Fairness::kMaxGroups);
  const auto promise = [&](Fairness::Strength strength, bool made = true) {
    const int group = static_cast<int>(action.kind) * kMaxBrokers + action.broker - 1;
    return made ? Fairness{strength, static_cast<std::uint8_t>(group)} : Fairness{};
  };
  switch (action.kind) {
    // A message that is sent again and again gets through, and a timer that runs again and again
    // expires.
    case Kind::kFetch:
      return promise(Fairness::kStrong, action.outcome != Outcome::kAnswerLost);
    case Kind::kTruncate:
    case Kind::kIsrRequest:
    case Kind::kIsrAnswer:
    case Kind::kFence:
      return promise(Fairness::kStrong);
    case Kind::kShrinkIsr:
    case Kind::kResend:
      return promise(Fairness::kStrong, action.outcome == Outcome::kNeeded);
    case Kind::kMetadata:
    case Kind::kRestart:
    case Kind::kRejoin:
    case Kind::kProcess:
    case Kind::kSeek:
      return promise(Fairness::kWeak);
    default:
      return {};
  }
}

bool KafkaModel::AtCapacity(const State& state) const {
  for (const BrokerId id : config_.brokers()) {
    if (state.broker(id).unseen > kMaxBacklog) return true;
  }
  return config_.clients.application && state.records == kMaxRecords;
}

}  // namespace replicheck::kafka
