// `known-returns` lets a leader know at once that a broker is unfenced.
//
// All that a leader does with that knowledge is to propose the broker when it fetches. With
// `loose-timing` it may or may not, so every run is still there. A version whose ISR the leader has
// from the controller's answer then tells it nothing, unless race B makes it act on that version.

#pragma once

#include "model/kafka/protocol/state.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo KnownReturnsInfo();

// Expects that ForgetEarlierEpochs has run.
void ForgetReturns(const Config& config, State& state);

}  // namespace replicheck::kafka
