#pragma once

#include "checker/symmetry.h"
#include "model/kafka/protocol/limits.h"
#include "model/kafka/protocol/protocol.h"
#include "model/kafka/reduce/observed.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

// The protocol with reductions around it. They act before a step, by asking the protocol for fewer
// steps; after it, by dropping steps and clearing fields; and before a state is stored.
class Reducer {
 public:
  Reducer(const Config& config, const Observed& observed, const Reductions& reductions);

  const Observed& observed() const { return observed_; }
  const Reductions& reductions() const { return reductions_; }
  // What the protocol gets. A reduction may have taken something away.
  const Config& narrowed_config() const { return config_; }

  Epoch first_epoch() const;
  void AddReducedSteps(const State& state, KafkaSteps& steps) const;
  // AddReducedSteps does this too. It is not in Reduce: a later state cannot tell that these fields
  // are dead, so a replay would reach other keys than the search did. No trace shows them.
  void ClearAfterEachStep(State& state) const;
  // Maps states that have the same future to one of them.
  void Reduce(State& state) const;
  // The last part of Reduce: symmetry alone.
  void Sort(State& state) const;
  // Whether the search cannot vouch for what follows this state.
  bool IsOutOfReach(const State& state) const;
  // How large the fields of a reduced state can get.
  Limits ReducedLimits(int faults) const;

 private:
  Scope ScopeIn(const State& state) const;

  Config config_;
  Observed observed_;
  Reductions reductions_;
  Symmetry symmetry_;
  bool has_places_;
  bool bounds_lag_;
  Limits endless_limits_;
};

}  // namespace replicheck::kafka
