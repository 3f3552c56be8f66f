// `failing-expansions` lets a leader fail to add a follower to the ISR, before Kafka 2.7.
//
// That only adds runs. It is what a deposed leader does, so a deposed leader's steps can now move
// ahead of the election, and `epoch-order` holds in these releases too.

#pragma once

#include "model/kafka/protocol/config.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

inline ReductionInfo FailingExpansionsInfo() {
  return {.name = "failing-expansions",
          .field = &Reductions::failing_expansions,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = (LossFeatures() | Features{"more than losses", "offset watcher"}),
          .needs = [](const Config& config) { return !config.rules.async_isr; },
          .only_for_proofs = true};
}

inline void LetExpansionsFail(Config& config) { config.expansions_may_fail = true; }

}  // namespace replicheck::kafka
