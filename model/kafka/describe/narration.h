#pragma once

#include "checker/trace.h"
#include "model/kafka/protocol/config.h"
#include "model/kafka/protocol/steps.h"

namespace replicheck::kafka {

// A step in Kafka's words: what happened, then what came of it. A saved trace is replayed by each
// step's arguments, so those must stay as they are. The words may change.
Step Narrate(const Config& config, const State& before, const Action& action, const State& after);

}  // namespace replicheck::kafka
