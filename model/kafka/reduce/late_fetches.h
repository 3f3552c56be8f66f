// `late-fetches` keeps only those late fetches that can do harm.
//
// From KRaft 3.7 a leader refuses a fetch from a process that it knows to be replaced. One that
// arrives before it knows might as well have arrived before its sender stopped. That leaves race C:
// a fetch that claims more than its sender now has, and that can arrive while the sender is fenced
// for a second time. The argument moves steps, so it needs all that `epoch-order` needs.
//
// With race L the new process can get into the ISR before the leader knows that it is new, and a
// fetch without a broker epoch is never refused. So a fetch that claims more than its sender has is
// then kept for as long as the leader would take it. One that claims no more than that can still be
// dropped: the sender can say the same, or more, with a fresh fetch that passes the same checks.
//
// One fetch cannot move ahead of the stop: the leader may drop the stopped broker at no cost in
// faults, and then propose it again. That is harmless unless the leader forgets the proposal, as in
// race B. With that race every late fetch is kept until its sender is fenced or registers.

#pragma once

#include "model/kafka/protocol/state.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo LateFetchesInfo();

// Without races B, C and L no late fetch does harm, so the protocol need not make any.
void NarrowToHarmfulLateFetches(Config& config);
void DropHarmlessLateFetches(const Config& config, State& state);

}  // namespace replicheck::kafka
