// What keeps a search with unlimited faults finite, beyond the reductions.

#pragma once

#include "model/kafka/protocol/limits.h"
#include "model/kafka/protocol/steps.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

// Without these reductions a broker can fall behind without end. The search then covers the runs in
// which none falls behind by more than `metadata_lag`, and its verdict has to say so.
bool NeedsLagBound(const Config& config, const Reductions& reductions);
// A broker that would pass the bound skips its oldest unread version.
void SkipOldestVersions(const Config& config, State& state);

// The room that the search has. A state that outgrows it makes the verdict incomplete.
Limits EndlessLimits(const Config& config, const Reductions& reductions);
bool HasRoomForAStep(const Config& config, const Limits& most, const State& state);

// Liveness asks what happens once faults have ceased, so a run may end them at any point.
void AddEndOfFaults(const Config& config, const State& state, KafkaSteps& steps);
inline bool FaultsHaveCeased(const State& state) { return state.faults == kUnlimitedFaults; }

}  // namespace replicheck::kafka
