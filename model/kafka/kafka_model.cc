#include "model/kafka/kafka_model.h"

#include "model/kafka/bits_used.h"
#include "model/kafka/describe/narration.h"
#include "model/kafka/describe/snapshot.h"
#include "model/kafka/settings.h"

namespace replicheck::kafka {

Features FeaturesOfCheck(const Config& config, const Observed& observed) {
  Features features = FeaturesOf(config, observed);
  for (const Setting& setting : SettingsOf(config)) {
    // A kind of fault is listed with a limit of 0 too, and then is no feature.
    const bool is_fault = std::ranges::count(kFaults, setting.name, &FaultInfo::option) > 0;
    if (!is_fault) features.names.insert(setting.name);
  }
  return features;
}

KafkaModel::KafkaModel(const Config& config, const Reductions& wanted, const Observed& observed,
                       std::vector<Milestone> milestones)
    : config_(config),
      reducer_(config, observed,
               SoundReductions(config, FeaturesOfCheck(config, observed), wanted)),
      milestones_(std::move(milestones)) {}

// Unused fields hold the first epoch, so renumbering never removes it. A run without end that
// starts one later then merges with itself sooner.
std::vector<State> KafkaModel::FirstStates() const {
  const bool starts_later = config_.unlimited() && reductions().epoch_ranks;
  return kafka::FirstStates(config_, starts_later ? Later(kFirstEpoch) : kFirstEpoch);
}

void KafkaModel::Successors(const State& state, KafkaSteps& steps) const {
  reducer_.AddReducedSteps(state, steps);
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

// Each fair kind of step is fair for each broker by itself. A checkpoint with a lasso holds these
// group numbers, so they change only together with kRevision. Release 1 had five brokers, so the
// groups of the sixth count down from the end.
Fairness KafkaModel::FairnessOf(const Action& action) {
  constexpr int kInARow = 5;
  static_assert(kMaxBrokers == kInARow + 1);
  static constexpr auto kFirstGroups = [] {
    std::array<int, kSteps.size() + 1> first{};
    for (std::size_t i = 0; i < kSteps.size(); ++i) {
      first[i + 1] = first[i] + (kSteps[i].fairness == Fairness::kNone ? 0 : kInARow);
    }
    return first;
  }();
  static_assert(kFirstGroups.back() / kInARow * kMaxBrokers <= Fairness::kMaxGroups);
  const StepInfo& info = InfoOf(action.kind);
  const bool answer_arrives =
      action.outcome != Outcome::kAnswerLost && action.outcome != Outcome::kAnswerDelayed;
  if (info.fairness == Fairness::kNone || action.unfair ||
      (info.fair_if == FairIf::kAnswerArrives && !answer_arrives) ||
      (info.fair_if == FairIf::kNeeded && action.outcome != Outcome::kNeeded)) {
    return {};
  }
  const int first = kFirstGroups[static_cast<int>(action.kind)];
  const int group = action.broker <= kInARow ? first + action.broker - 1
                                             : Fairness::kMaxGroups - 1 - first / kInARow;
  return {info.fairness, static_cast<std::uint8_t>(group)};
}

bool KafkaModel::AtCapacity(const State& state) const {
  if (reducer_.IsOutOfReach(state)) return true;
  for (const BrokerId id : config_.brokers()) {
    if (state.broker(id).unread_versions > kMaxBacklog) return true;
  }
  if (EpochsMayNeverEnd(config_.rules) && state.controller.epoch > kMostEndlessEpochs) return true;
  if (state.controller.epoch >= kMostEpochs) return true;
  const bool may_need_more =
      config_.clients.application || config_.fault_limits[Fault::kLogHole] > 0;
  return may_need_more && state.records == kMaxRecords;
}

State KafkaModel::BitsUsed(int faults) const {
  Limits most = reducer_.ReducedLimits(faults);
  most.milestones = static_cast<int>(milestones_.size());
  return BitsUsedWithin(reducer_.narrowed_config(), most);
}

std::vector<std::string> KafkaModel::ActionNames() {
  std::vector<std::string> names;
  names.reserve(kSteps.size());
  for (const StepInfo& step : kSteps) names.emplace_back(step.name);
  return names;
}

Snapshot KafkaModel::Describe(const State& state) const { return SnapshotOf(config_, state); }

Step KafkaModel::Describe(const State& before, const Action& action, const State& after) const {
  return Narrate(config_, before, action, after);
}

}  // namespace replicheck::kafka
