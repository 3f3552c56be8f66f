#include "model/kafka/protocol/protocol.h"

#include "model/kafka/protocol/consumer.h"
#include "model/kafka/protocol/controller.h"
#include "model/kafka/protocol/fault_budget.h"
#include "model/kafka/protocol/fine_timing.h"
#include "model/kafka/protocol/follower.h"
#include "model/kafka/protocol/isr_changes.h"
#include "model/kafka/protocol/metadata.h"
#include "model/kafka/protocol/producer.h"
#include "model/kafka/protocol/replica.h"
#include "model/kafka/protocol/stops.h"

namespace replicheck::kafka {

State FirstState(const Config& config, Epoch epoch) {
  constexpr BrokerId kFirstLeader{1};
  const Offset base = config.base();
  State state;
  state.controller.leader = kFirstLeader;
  state.controller.isr = config.brokers();
  state.controller.epoch = epoch;
  state.records = base;
  if (base != 0) state.record_epochs[base] = epoch;
  state.committed = RecordSet::UpTo(base);
  if (config.clients.application) state.consumer = {.position = base, .last_epoch = epoch};
  if (config.clients.offset_watcher) state.latest_reported = base;
  for (const BrokerId id : config.brokers()) {
    Broker& broker = state.broker(id);
    if (base != 0) AppendRecord(config, state, broker, RecordId{base});
    FinishFlush(broker);
    broker.hw = broker.saved_hw = broker.flushed = base;
    broker.role = id == kFirstLeader ? Role::kLeader : Role::kFetching;
    broker.epoch = epoch;
    if (id == kFirstLeader) continue;
    broker.leader = kFirstLeader;
    state.broker(kFirstLeader).set_position(id, base);
  }
  Broker& leader = state.broker(kFirstLeader);
  leader.isr = config.brokers();
  if (config.rules.epoch_on_election) leader.cache.Assign(epoch, 0, /*evicting=*/true);
  return state;
}

void AddSteps(const Config& config, const State& state, const Scope& scope, KafkaSteps& steps) {
  AddProducerSteps(config, state, scope, steps);
  AddFollowerSteps(config, state, scope, steps);
  AddIsrChangeSteps(config, state, scope, steps);
  AddMetadataSteps(config, state, scope, steps);
  AddStopsAndRestarts(config, state, steps);
  AddControllerSteps(config, state, steps);
  AddConsumerSteps(config, state, scope, steps);
  if (config.fine_timing) AddHesitantSteps(config, state, scope, steps);
  if (config.expansions_may_fail) AddFailedExpansions(config, state, scope, steps);
  if (config.at_once >= config.replicas) return;
  steps.DropIf([&](const auto& step) {
    return IsFault(step.action) && Unhealthy(config, step.state).size() > config.at_once;
  });
}

}  // namespace replicheck::kafka
