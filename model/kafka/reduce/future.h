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
  return FaultStillPossible(config, state, Fault::kPowerLoss) ||
         FaultStillPossible(config, state, Fault::kLogHole);
}

inline bool AnyFaultStillPossible(const Config& config, const State& state) {
  return AnyFaultAllowedNow(config, state);
}

// Whether leadership can still go away from a broker and come back, which takes two faults.
inline bool LeadershipMayReturn(const Config& config, const State& state) {
  return state.faults + 2 <= config.max_faults;
}

// Whether the controller's leader will lead for the rest of the run. This assumes that only a
// fault, or exiting over a truncation, can unseat a leader that runs and is registered.
inline bool LeaderStays(const Config& config, const State& state) {
  return !AnyFaultStillPossible(config, state) && state.controller.leader != kNobody &&
         state.broker(state.controller.leader).registered() && !config.rules.halt_on_truncation;
}

}  // namespace replicheck::kafka
