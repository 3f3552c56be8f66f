// `idle-proposals` withdraws a leader's ISR request at once if the controller will not accept it,
// and keeps a leader from proposing a fenced broker.
//
// Until its answer comes, such a request only holds back the HW and other requests. With
// `loose-timing` the leader can hold those back by itself. A request for a fenced broker succeeds
// only if the same process is unfenced first, and the leader can then propose it at its next fetch.
// A leader that stops before then may leave such a request behind.
//
// That needs broker epochs in requests, and a min ISR that does not count proposed members. It
// fails with races B, L and M, in which a request outlives what the leader knows of it.

#pragma once

#include "model/kafka/protocol/steps.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo IdleProposalsInfo();

// Repeats each step that stops the leader, with a request for each fenced follower.
void AddLastProposals(const Config& config, const State& state, KafkaSteps& steps);
// Expects that ForgetEarlierEpochs has run.
void WithdrawIdleProposals(State& state);

}  // namespace replicheck::kafka
