#include "model/kafka/reduce/prompt_restarts.h"

#include "model/kafka/protocol/controller.h"
#include "model/kafka/protocol/stops.h"
#include "model/kafka/reduce/future.h"

namespace replicheck::kafka {

namespace {

// A cancel with unclean election can put a stopped broker into the ISR, and a higher metadata
// version lets a broker that starts later fetch unchecked.
bool RestartsStayAlike(const Config& config) {
  return GUARD(config.kraft()) &&
         GUARD(!(config.operations.reassignments > 0 && config.unclean_election)) &&
         GUARD(config.ever(&Rules::unregistered_fetch) ==
               config.always(&Rules::unregistered_fetch));
}

// A zone's outage strikes only running brokers, and leaves the tail that it spares flushed.
bool OutageMayFlushIt(const Config& config, const State& state, const Broker& broker) {
  if (!FaultStillPossible(config, state, Fault::kZoneOutage) || broker.flushed == broker.log.leo())
    return false;
  State after = state;
  CountFaults(config, after, Fault::kZoneOutage);
  return PowerMayStillFail(config, after);
}

bool NobodyCanTell(const State& state, BrokerId id) {
  const Controller& controller = state.controller;
  return GUARD(!controller.isr.contains(id)) && GUARD(!controller.elr.contains(id)) &&
         GUARD(controller.last_known_leader != id) && GUARD(controller.requested != id) &&
         GUARD(!state.stray_requests.contains(id)) && GUARD(!controller.offline.contains(id)) &&
         GUARD(state.broker(id).late == Late::kNone) && GUARD(!state.broker(id).directory_failed);
}

}  // namespace

ReductionInfo PromptRestartsInfo() {
  return {
      .name = "prompt-restarts",
      .field = &Reductions::prompt_restarts,
      .switched_by = ReductionInfo::Switch::kReductionOption,
      .owes = Owes::kMatchingSteps,
      .needs = [](const Config& config, const Observed&) { return RestartsStayAlike(config); },
      .only_for_proofs = true,
      .builds_on = {&Reductions::highest_hws, &Reductions::loose_timing, &Reductions::dead_fields}};
}

void RestartAtOnce(const Config& config, State& state) {
  for (const BrokerId id : state.controller.fenced) {
    Broker& broker = state.broker(id);
    if (broker.running() || !NobodyCanTell(state, id)) continue;
    if (!GUARD(!OutageMayFlushIt(config, state, broker))) continue;
    StartProcess(config, broker, broker.hw);
    if (broker.registered()) NoteRegistration(broker);
  }
}

}  // namespace replicheck::kafka
