// `late-fetches` has a late fetch arrive as soon as its sender is fenced.
//
// From KRaft 3.7 a leader refuses such a fetch once the sender's new process is unfenced. Until
// then the fetch cannot bring its sender into the ISR, so all that it does is to set a position.
// With `loose-timing` a higher position allows more and forces nothing. So the leader takes the
// position at once, and keeps it for as long as the sender stays fenced.
//
// A fetch whose sender has stopped and is not yet fenced stays: the leader may drop the sender at
// no cost in faults, and then propose it again. Race C lets a fetch arrive after the unfencing.

#pragma once

#include "model/kafka/protocol/steps.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo LateFetchesInfo();

void DeliverLateFetches(const Config& config, State& state);
void KeepPositionOfFenced(const State& before, const Action& action, State& after);

}  // namespace replicheck::kafka
