// Map states with the same future to one. docs/reductions.md has the arguments.

#pragma once

#include "checker/symmetry.h"
#include "model/kafka/config.h"

namespace replicheck::kafka {

// Those of `wanted` that cannot change what the properties of `config` observe. Liveness and
// milestones depend on the order of steps.
Reductions SoundReductions(const Config& config, Reductions wanted, bool depends_on_order);

// Whether the controller's leader will stay so for the rest of the run.
inline bool LeaderStays(const Config& config, const State& state) {
  return state.faults == config.max_faults && state.controller.leader != kNobody &&
         state.broker(state.controller.leader).running() && !config.rules.halt_on_truncation;
}

// dead_fields.cc
void ClearDeadFields(const Config& config, State& state);
void ClearPositionsOutsideIsr(const Config& config, State& state);
// What is dead only because of `epoch_order`, once that has been applied.
void ClearDeadFieldsOfEpoch(const Config& config, State& state);

// epoch_ranks.cc
void RenumberEpochs(const Config& config, State& state);

// broker_names.cc
void SortBrokers(const Config& config, const Symmetry& symmetry, State& state);

}  // namespace replicheck::kafka
