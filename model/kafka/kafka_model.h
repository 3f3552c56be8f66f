// One Kafka partition, as the engine sees it. protocol.h has the rules themselves.

#pragma once

#include <string>
#include <vector>

#include "checker/model.h"
#include "checker/symmetry.h"
#include "checker/trace.h"
#include "model/kafka/action.h"
#include "model/kafka/config.h"
#include "model/kafka/state.h"

namespace replicheck::kafka {

// A condition that a broker meets. A goal's milestones are to be met in turn, by the same broker.
using Milestone = bool (*)(const Config&, const State&, BrokerId);

class KafkaModel {
 public:
  using State = kafka::State;
  using Action = kafka::Action;

  explicit KafkaModel(const Config& config, std::vector<Milestone> milestones = {})
      : config_(config), milestones_(std::move(milestones)), symmetry_(config.replicas) {}

  const Config& config() const { return config_; }

  std::vector<State> FirstStates() const;
  void Successors(const State& state, Steps<State, Action>& steps) const;
  static int Faults(const State& state) { return state.faults; }
  int MaxFaults() const { return config_.max_faults; }
  static Fairness FairnessOf(const Action& action);
  // Whether the state has more to remember than it has room for.
  bool AtCapacity(const State& state) const;

  State BitsUsed(int faults) const;  // bits_used.cc
  void Reduce(State& state) const;   // reductions.cc

  static std::vector<std::string> ActionNames() { return {kKindNames.begin(), kKindNames.end()}; }
  Snapshot Describe(const State& state) const;  // snapshot.cc
  Step Describe(const State& before, const Action& action,
                const State& after) const;  // narration.cc

 private:
  // What a later state would no longer show to be dead. Doing this in Reduce would part a replayed
  // run from the keys of its path. No trace shows these fields.
  void ForgetAtOnce(State& state) const;
  void PassMilestone(State& state) const;

  Config config_;
  std::vector<Milestone> milestones_;
  Symmetry symmetry_;
};

using KafkaRun = Run<KafkaModel>;

}  // namespace replicheck::kafka
