#include "model/kafka/protocol/stops.h"

#include "model/kafka/protocol/controller.h"
#include "model/kafka/protocol/fault_budget.h"
#include "model/kafka/protocol/late_messages.h"
#include "model/kafka/protocol/replica.h"

namespace replicheck::kafka {
namespace {

void AddKill(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  if (!FaultAllowedNow(config, state, Fault::kKill)) return;
  State& next = steps.Add({.kind = Kind::kKill, .broker = id});
  CountFaults(config, next, Fault::kKill);
  StopProcess(config, next, id);
}

// Any part of the unflushed tail may have reached the disk. What survives is on the disk for sure.
void AddPowerLosses(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  if (!FaultAllowedNow(config, state, Fault::kPowerLoss)) return;
  const Broker& broker = state.broker(id);
  for (int kept = broker.log.leo(); kept >= broker.flushed; --kept) {
    State& next =
        steps.Add({.kind = Kind::kPowerLoss, .broker = id, .number = static_cast<Offset>(kept)});
    CountFaults(config, next, Fault::kPowerLoss);
    StopProcess(config, next, id);
    TruncateTo(config, next.broker(id), kept);
    next.broker(id).flushed = kept;
  }
}

void AddDiskWipe(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  if (!FaultAllowedNow(config, state, Fault::kDiskWipe)) return;
  State& next = steps.Add({.kind = Kind::kDiskWipe, .broker = id});
  CountFaults(config, next, Fault::kDiskWipe);
  StopProcess(config, next, id);
  TruncateTo(config, next.broker(id), 0);
}

// A controlled shutdown, together with the controller's reaction to it.
void AddCleanShutdown(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  if (!FaultAllowedNow(config, state, Fault::kCleanRestart)) return;
  State& next = steps.Add({.kind = Kind::kCleanShutdown, .broker = id});
  CountFaults(config, next, Fault::kCleanRestart);
  Broker& broker = next.broker(id);
  ForgetRole(broker, Role::kNone);  // It waits for its fetcher, so no request is left on its way.
  StopProcess(config, next, id);
  broker.flushed = broker.log.leo();
  broker.saved_hw = broker.hw;
  broker.stopped_cleanly = true;
  Fence(config, id, steps);
}

// The broker loads whichever HW it last wrote to its checkpoint file, and registers.
void AddRestarts(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  // A controller that notices every restart reacts as if it had fenced the broker first, so the
  // restart can wait for that step.
  if (config.notices_every_restart() && !state.controller.fenced.contains(id)) return;
  for (int hw = state.broker(id).hw; hw >= state.broker(id).saved_hw; --hw) {
    State& next =
        steps.Add({.kind = Kind::kRestart, .broker = id, .number = static_cast<Offset>(hw)});
    Broker& broker = next.broker(id);
    broker.role = Role::kNone;
    broker.unread_versions = 1;
    broker.hw = broker.saved_hw = hw;
    Register(config, id, steps);
  }
}

}  // namespace

void StopProcess(const Config& config, State& state, BrokerId id) {
  LeaveLateMessageOnStop(config, state, id);
  Broker& broker = state.broker(id);
  ForgetRole(broker, Role::kStopped);
  broker.unread_versions = 0;
  // Loading the log will drop an epoch that has no records.
  broker.cache.DropFrom(broker.log.leo());
}

void AddStopsAndRestarts(const Config& config, const State& state, KafkaSteps& steps) {
  for (const BrokerId id : config.brokers()) {
    if (!state.broker(id).running()) {
      AddRestarts(config, state, id, steps);
    } else if (AnyFaultAllowedNow(config, state)) {
      AddKill(config, state, id, steps);
      AddPowerLosses(config, state, id, steps);
      AddDiskWipe(config, state, id, steps);
      AddCleanShutdown(config, state, id, steps);
    }
  }
}

}  // namespace replicheck::kafka
