#include "model/kafka/reduce/late_fetches.h"

#include <algorithm>

#include "model/kafka/protocol/late_messages.h"
#include "model/kafka/protocol/leader.h"

namespace replicheck::kafka {
namespace {

bool FetchesEndWithTheirProcess(const Config& config, const Observed& /*observed*/) {
  return GUARD(config.always(&Rules::fetch_broker_epoch)) &&
         GUARD(!config.ever(&Rules::late_fetch_while_fenced));
}

bool MayNeedPosition(const State& state, const Broker& leader, BrokerId id) {
  BrokerSet members = state.controller.isr | leader.maximal_isr();
  for (int age = 1; age < leader.unread_versions; ++age) {
    members = members | state.backlog[age - 1].isr;
  }
  return members.contains(id);
}

}  // namespace

ReductionInfo LateFetchesInfo() {
  return {.name = "late-fetches",
          .field = &Reductions::late_fetches,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .owes = Owes::kMatchingSteps,
          .needs = FetchesEndWithTheirProcess,
          .only_for_proofs = true,
          .builds_on = {&Reductions::idle_proposals, &Reductions::dead_fields}};
}

void DeliverLateFetches(const Config& config, State& state) {
  for (const BrokerId id : config.brokers()) {
    Broker& sender = state.broker(id);
    if (!sender.has_late_fetch() || !GUARD(state.controller.fenced.contains(id))) continue;
    Broker& leader = state.broker(sender.late_leader);
    if (GUARD(!MayNeedPosition(state, leader, id))) ClearLate(sender);
    if (!sender.has_late_fetch() || !Serves(config, leader, sender.late_epoch)) continue;
    // A leader that has lost records of its own epoch may yet write up to the fetch's offset.
    const FetchRequest request = LateRequest(config, sender, id);
    if (!GUARD(request.offset <= leader.log.leo() ||
               request.last_epoch != MaybeEpoch::Of(leader.epoch)))
      continue;
    const int position = leader.position(id);
    if (!leader.unlisted.contains(id)) HandleFetch(config, state, sender.late_leader, request);
    leader.set_position(id, std::max(position, leader.position(id)));
    ClearLate(sender);
  }
}

void KeepPositionOfFenced(const State& before, const Action& action, State& after) {
  const BrokerId id = action.broker;
  if (action.kind != Kind::kFetch || !before.controller.fenced.contains(id)) return;
  Broker& leader = after.broker(action.other);
  const int position = before.broker(action.other).position(id);
  if (!GUARD(position <= leader.position(id))) leader.set_position(id, position);
}

}  // namespace replicheck::kafka
