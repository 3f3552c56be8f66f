#include "confirm/script.h"

#include "model/kafka/saved_run.h"
#include "text/status.h"

namespace replicheck::confirm {

absl::StatusOr<Script> ScriptOf(const Trace& trace) {
  ASSIGN_OR_RETURN(const kafka::SavedRun saved, kafka::RunOfTrace(trace));
  const auto& [states, actions] = saved.run;
  Script script{.config = saved.config, .start = states.front()};
  for (std::size_t i = 0; i < actions.size(); ++i) {
    script.steps.push_back({states[i], actions[i], states[i + 1], trace.steps[i].text});
  }
  return script;
}

}  // namespace replicheck::confirm
