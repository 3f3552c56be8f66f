#pragma once

#include "checker/trace.h"
#include "model/kafka/protocol/config.h"
#include "model/kafka/protocol/state.h"

namespace replicheck::kafka {

// A state as people see it. Replaying a saved trace compares whole snapshots, so a new fact or
// party may show only when the feature that it belongs to is on.
Snapshot SnapshotOf(const Config& config, const State& state);

}  // namespace replicheck::kafka
