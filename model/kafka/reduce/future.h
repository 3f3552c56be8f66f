// What the rest of a run can still bring. Reductions forget whatever it cannot depend on.

#pragma once

#include "model/kafka/protocol/fault_budget.h"

namespace replicheck::kafka {

// Whether any later step may cost a fault of this kind. A budget only shrinks, so that is so just
// if the next step may.
inline bool FaultStillPossible(const Config& config, const State& state, Fault fault) {
  return FaultAllowedNow(config, state, fault);
}

inline bool PowerMayStillFail(const Config& config, const State& state) {
  if (!AnyFaultAllowedNow(config, state)) return false;
  return FaultStillPossible(config, state, Fault::kPowerLoss) ||
         FaultStillPossible(config, state, Fault::kLogHole) ||
         FaultStillPossible(config, state, Fault::kZoneOutage) ||
         FaultStillPossible(config, state, Fault::kDirectoryFailure);
}

inline bool MayStillBeIsolated(const Config& config, const State& state, BrokerId id) {
  return FaultStillPossible(config, state, Fault::kIsolation) ||
         FaultStillPossible(config, state, Fault::kZoneCut) || state.broker(id).cut_off;
}

// Whether the broker, if it leads, can lose that place at no cost in faults.
inline bool MayBeUnseatedForFree(const Config& config, const State& state, BrokerId id) {
  const Broker& broker = state.broker(id);
  return broker.cut_off || state.controller.removing.contains(id) ||
         (!state.planned.empty() && !state.planned.contains(id)) ||
         state.reassignments < config.operations.reassignments ||
         (config.operations.upgrade_to && broker.stage == Stage::kFirst);
}

// Whether the controller's leader will lead for the rest of the run. This assumes that only a
// fault, the operator, or exiting over a truncation can unseat a leader that runs and is
// registered.
inline bool LeaderStays(const Config& config, const State& state) {
  const BrokerId leader = state.controller.leader;
  return !AnyFaultAllowedNow(config, state) && leader != kNobody &&
         state.broker(leader).registered() && !config.rules.halt_on_truncation &&
         !MayBeUnseatedForFree(config, state, leader);
}

// Whether leadership can still go away from a broker and come back. That takes two faults of single
// brokers.
inline bool LeadershipMayReturn(const Config& config, const State& state) {
  if (state.faults + 2 <= config.max_faults) return true;
  if (!config.has_zones_or_operations() || LeaderStays(config, state)) return false;
  for (const BrokerId id : config.brokers()) {
    if (MayBeUnseatedForFree(config, state, id)) return true;
  }
  return FaultStillPossible(config, state, Fault::kZoneCut);
}

}  // namespace replicheck::kafka
