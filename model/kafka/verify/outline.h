// What a search's properties can read of a state.

#pragma once

#include "model/kafka/protocol/protocol.h"
#include "model/kafka/reduce/observed.h"

namespace replicheck::kafka {

// Whether every such property that fails in the plain state also fails in the reduced one.
bool ShowsAsMuch(const Config& config, const Observed& observed, const State& reduced,
                 const State& plain);

// Whether a property about lost or differing records may fail in this state.
bool ShowsALoss(const Config& config, const Observed& observed, const State& state);

}  // namespace replicheck::kafka
