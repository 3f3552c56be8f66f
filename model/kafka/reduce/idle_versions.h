// `idle-versions` removes the unread versions of the metadata that would tell the leader nothing.
//
// A leader that has had the controller's answer ignores the older ISRs when it reads them. Such a
// version still matters if a broker was unfenced after it, as the leader learns of that only
// afterwards. `dead-fields` keeps each broker's unfencing in one version at most. The controller
// alone can only shrink the ISR and the ELR, so few versions are newer than the leader's ISR.
// Together that bounds the backlog, however long the run.

#pragma once

#include "model/kafka/protocol/state.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo IdleVersionsInfo();

// Expects that ForgetEarlierEpochs has run.
void RemoveIdleVersions(const Config& config, State& state);

}  // namespace replicheck::kafka
