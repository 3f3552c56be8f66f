// How many faults a run may still have.

#pragma once

#include "model/kafka/protocol/config.h"
#include "model/kafka/protocol/state.h"

namespace replicheck::kafka {

inline bool AnyFaultAllowedNow(const Config& config, const State& state) {
  return state.faults < config.max_faults;
}

// Whether the next step may cost `count` faults of this kind.
inline bool FaultAllowedNow(const Config& config, const State& state, Fault fault, int count = 1) {
  return state.faults + count <= config.max_faults &&
         state.faults_by_kind[fault] + count <= config.fault_limits[fault];
}

inline void CountFaults(const Config& config, State& state, Fault fault, int count = 1) {
  state.faults += count;
  if (config.has_own_limit(fault)) state.faults_by_kind[fault] += count;
}

}  // namespace replicheck::kafka
