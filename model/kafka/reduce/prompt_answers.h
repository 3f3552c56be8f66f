// `prompt-answers` holds up a fetch's answer only while two more faults are left.
//
// A follower takes a late answer only from the broker that it follows now. The answer can differ
// from a fresh one only if that broker's log has changed below it, and for that the leadership must
// have gone away and come back. Otherwise the answer might as well have arrived at once, or been
// lost and asked for again. That is not so where an answer can be rewritten, so none is left out
// there.

#pragma once

#include "model/kafka/protocol/scope.h"
#include "model/kafka/reduce/future.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

inline ReductionInfo PromptAnswersInfo() {
  return {.name = "prompt-answers",
          .field = &Reductions::prompt_answers,
          .switched_by = ReductionInfo::Switch::kNone,
          .sound_with = UsualFeatures()};
}

inline void NarrowToPromptAnswers(const Config& config, const State& state, Scope& scope) {
  scope.delayed_answers = LeadershipMayReturn(config, state) || config.takes_rewritten_answers();
}

}  // namespace replicheck::kafka
