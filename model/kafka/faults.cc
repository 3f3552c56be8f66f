// The ways in which a broker stops, and LogLoader at its restart.

#include <algorithm>

#include "model/kafka/protocol.h"

namespace replicheck::kafka {
namespace {

// Whether `lesser_faults` leaves out a fault because one of this kind does all that it does. A
// run's first fault is left out only if that saves states, so that every kind is seen to fire.
bool StandsIn(const Config& config, const State& state, Fault kind, bool saves_states) {
  return config.reductions.lesser_faults && config.limit(kind) == config.max_faults &&
         (saves_states || state.faults > 0);
}

void AddPowerLosses(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  const Offset leo = state.broker(id).log.leo();
  const Offset flushed = state.broker(id).flushed;
  const bool must_lose = StandsIn(config, state, Fault::kKill, flushed < leo);
  for (int kept = must_lose ? leo - 1 : leo; kept >= flushed; --kept) {
    State& next =
        steps.Add({.kind = Kind::kPowerLoss, .broker = id, .number = static_cast<Offset>(kept)});
    CountFaults(config, next, Fault::kPowerLoss);
    StopProcess(config, next, id);
    TruncateTo(config, next.broker(id), kept);
    next.broker(id).flushed = kept;
  }
}

void AddStops(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  if (FaultsLeft(config, state, Fault::kKill) > 0) {
    State& next = steps.Add({.kind = Kind::kKill, .broker = id});
    CountFaults(config, next, Fault::kKill);
    StopProcess(config, next, id);
  }
  if (FaultsLeft(config, state, Fault::kPowerLoss) > 0) AddPowerLosses(config, state, id, steps);
  if (FaultsLeft(config, state, Fault::kDiskWipe) > 0 &&
      !(state.broker(id).flushed == 0 && StandsIn(config, state, Fault::kPowerLoss, false))) {
    State& next = steps.Add({.kind = Kind::kDiskWipe, .broker = id});
    CountFaults(config, next, Fault::kDiskWipe);
    StopProcess(config, next, id);
    TruncateTo(config, next.broker(id), 0);
  }
  if (FaultsLeft(config, state, Fault::kCleanRestart) > 0) {
    State& next = steps.Add({.kind = Kind::kCleanShutdown, .broker = id});
    CountFaults(config, next, Fault::kCleanRestart);
    Broker& broker = next.broker(id);
    ForgetRole(broker, Role::kNone);  // It waits for its fetcher, so no request is left over.
    StopProcess(config, next, id);
    broker.flushed = broker.log.leo();
    broker.saved_hw = broker.hw;
    broker.stopped_cleanly = true;
    Fence(config, id, steps);
  }
}

void AddRestarts(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  // Where no restart goes unnoticed, the controller's reaction is that of fencing it first.
  if (config.notices_every_restart() && !state.controller.fenced.contains(id)) return;
  for (int hw = state.broker(id).hw; hw >= state.broker(id).saved_hw; --hw) {
    Broker& broker =
        steps.Add({.kind = Kind::kRestart, .broker = id, .number = static_cast<Offset>(hw)})
            .broker(id);
    broker.role = Role::kNone;
    broker.unseen = 1;
    broker.hw = broker.saved_hw = hw;
    Register(config, id, steps);
  }
}

}  // namespace

void CountFaults(const Config& config, State& state, Fault kind, int count) {
  state.faults += count;
  if (config.limit(kind) < config.max_faults) state.faults_by_kind[static_cast<int>(kind)] += count;
}

void StopProcess(const Config& config, State& state, BrokerId id) {
  LeaveLateMessage(config, state, id, /*stops=*/true);
  Broker& broker = state.broker(id);
  ForgetRole(broker, Role::kStopped);
  broker.unseen = 0;
  // Loading the log drops an epoch that has no records.
  broker.cache.DropFrom(broker.log.leo());
}

void AddFaultSteps(const Config& config, const State& state, KafkaSteps& steps) {
  for (const BrokerId id : config.brokers()) {
    if (!state.broker(id).running()) {
      AddRestarts(config, state, id, steps);
    } else if (state.faults < config.max_faults) {
      AddStops(config, state, id, steps);
    }
  }
}

}  // namespace replicheck::kafka
