// `prompt-metadata` has a broker follow in a new epoch as soon as the epoch begins.
//
// With `epoch-order` a broker in an earlier epoch does nothing, and a follower may do nothing too.
// If following changes only its role, it can therefore do all that it could have done otherwise:
// the next epoch or a stop clears the role again, and a late fetch that the stop leaves need not
// arrive. So the step is taken at once, unless it would change anything else.

#pragma once

#include "model/kafka/protocol/state.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo PromptMetadataInfo();

// Expects that ForgetEarlierEpochs has run.
void FollowAtOnce(const Config& config, State& state);

}  // namespace replicheck::kafka
