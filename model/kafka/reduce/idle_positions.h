// `idle-positions` forgets a follower's position unless it is above the leader's HW.
//
// Such a position will never raise the HW. It only keeps the leader from dropping a follower that
// has caught up, so this lets a leader drop any follower. That adds runs and takes none away. It
// adds little: the controller can give up on that follower at the same cost.

#pragma once

#include "model/kafka/protocol/state.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo IdlePositionsInfo();

void LetLeadersDropAnyFollower(Config& config);
void ForgetIdlePositions(const Config& config, State& state);

}  // namespace replicheck::kafka
