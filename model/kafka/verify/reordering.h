// The same steps in another order, for the reductions that move steps.

#pragma once

#include <vector>

#include "model/kafka/verify/walker.h"

namespace replicheck::kafka {

// The epoch that a step belongs to when a run is sorted.
Epoch EpochOfStep(const State& before, const Action& action);

// `run` has one step, and then some of an earlier epoch. This gives the states that can come of
// taking steps like those first. Their records are numbered as in `run`, if that is allowed.
std::vector<State> EndsWithFirstStepLast(const Config& config, const RunOf<State, Action>& run,
                                         bool may_rename_records);

// The run's last step is the arrival of an answer that the step of this index held up. This gives
// the states in which the same steps can end if the answer arrives at once.
std::vector<State> EndsWithPromptAnswer(const Config& config, const RunOf<State, Action>& run,
                                        std::size_t fetch);

}  // namespace replicheck::kafka
