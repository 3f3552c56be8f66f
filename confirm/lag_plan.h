// The model has no clock, but a real leader has a lag timer for each follower. These functions find
// where a run depends on one.

#pragma once

#include <cstddef>

#include "absl/time/time.h"
#include "confirm/script.h"

namespace replicheck::confirm {

// The followers outside the ISR that the leader's HW passes in this step. A real leader waits for
// such a follower until its timer has run out.
BrokerSet PassedOutsiders(const ScriptStep& step, BrokerId leader);

// replica.lag.time.max.ms: short if the run needs a timer to run out, and otherwise endless.
absl::Duration LagTimeFor(const Script& script);

// What keeps followers' timers as the run needs them, before a write makes them lag.
struct LagPlan {
  // Caught up, and to fetch once more for nothing, as idle followers always do.
  BrokerSet refreshed;
  // Caught up, and to time out first, as the next shrink drops them and keeps another that lags.
  BrokerSet expired;
};
LagPlan PlanBeforeWrite(const Script& script, std::size_t index);

}  // namespace replicheck::confirm
