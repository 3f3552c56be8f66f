// `no-flushes` forgets what is flushed, where disks may be wiped as freely as power may fail.
//
// Only a power loss reads what is flushed, and it can do more the less there is. So this allows all
// that Kafka can do. It adds little: a wipe takes a whole log that is flushed, and now a power loss
// can take a part of one.

#pragma once

#include "model/kafka/protocol/state.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo NoFlushesInfo();

void ForgetFlushes(const Config& config, State& state);

}  // namespace replicheck::kafka
