// `idle-versions` removes the unread versions of the metadata that would tell the leader nothing.
//
// A leader that has had the controller's answer ignores the older ISRs when it reads them. Such a
// version still matters if a broker was unfenced after it, as the leader learns of that only
// afterwards. `dead-fields` keeps each broker's unfencing in one version at most. The controller
// alone can only shrink the ISR and the ELR, so few versions are newer than the leader's ISR.
// A new disk or a change of the ELR makes a version with the same ISR as the one before. With
// `known-returns` the two are one, and a leader that has the older takes up the newer at once.
// Together that bounds the backlog, however long the run.

#pragma once

#include "model/kafka/protocol/state.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo IdleVersionsInfo();

// Both expect that ForgetEarlierEpochs has run, and the first that ForgetReturns has.
void RemoveRepeatedVersions(const Config& config, State& state);
void RemoveIdleVersions(const Config& config, State& state);

}  // namespace replicheck::kafka
