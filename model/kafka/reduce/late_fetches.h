// `late-fetches` keeps only those late fetches that can do harm.
//
// From KRaft 3.7 a leader refuses a fetch from a process that it knows to be replaced. One that
// arrives before it knows might as well have arrived before its sender stopped. That leaves race C:
// a fetch that claims more than its sender now has, and that can arrive while the sender is fenced
// for a second time. The argument moves steps, so it needs all that `epoch-order` needs.

#pragma once

#include "model/kafka/protocol/state.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo LateFetchesInfo();

// Without race C no late fetch does harm, so the protocol need not make any.
void NarrowToHarmfulLateFetches(Config& config);
void DropHarmlessLateFetches(const Config& config, State& state);

}  // namespace replicheck::kafka
