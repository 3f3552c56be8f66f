#include "model/kafka/protocol/stops.h"

#include "model/kafka/protocol/controller.h"
#include "model/kafka/protocol/fault_budget.h"
#include "model/kafka/protocol/late_messages.h"
#include "model/kafka/protocol/replica.h"

namespace replicheck::kafka {
namespace {

void AddKill(const Config& config, const State& state, BrokerId id, Outcome outcome,
             KafkaSteps& steps) {
  if (!FaultAllowedNow(config, state, Fault::kKill)) return;
  if (outcome == Outcome::kUnflushed && !state.broker(id).flushing) return;
  State& next = steps.Add({.kind = Kind::kKill, .broker = id, .outcome = outcome});
  CountFaults(config, next, Fault::kKill);
  if (outcome != Outcome::kUnflushed) FinishFlush(next.broker(id));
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
    if (kept == broker.log.leo()) FinishFlush(next.broker(id));
    StopProcess(config, next, id);
    TruncateTo(config, next.broker(id), kept);
    next.broker(id).flushed = kept;
  }
}

// LogLoader.recoverLog looks for damage within each file, but not for a gap between two. So if the
// log has rolled, and only the newer file has reached the disk whole, the log skips an offset.
void AddLogHoles(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  if (!FaultAllowedNow(config, state, Fault::kLogHole) || state.records == kMaxRecords) return;
  // One append goes into one file, so a hole takes two appends with no flush between them.
  if (config.flush_every_write) return;
  const Log& log = state.broker(id).log;
  for (Offset offset = state.broker(id).flushed; offset + 1 < log.leo(); ++offset) {
    if (state.holes.contains(log[offset])) continue;
    State& next = steps.Add({.kind = Kind::kLogHole, .broker = id, .number = offset});
    CountFaults(config, next, Fault::kLogHole);
    StopProcess(config, next, id);
    const RecordId hole = NewRecord(next, kNoMessage, state.epoch_of(log[offset]), offset);
    next.holes.insert(hole);
    next.broker(id).log.ids.Set(offset, hole);
    next.broker(id).flushed = log.leo();
  }
}

void AddDiskWipe(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  if (!FaultAllowedNow(config, state, Fault::kDiskWipe)) return;
  State& next = steps.Add({.kind = Kind::kDiskWipe, .broker = id});
  CountFaults(config, next, Fault::kDiskWipe);
  FinishFlush(next.broker(id));
  StopProcess(config, next, id);
  TruncateTo(config, next.broker(id), 0);
  if (!config.fine_timing) {
    next.broker(id).new_directory = config.rules.assignment_empties_elr;
  } else if (config.kraft() && !next.broker(id).new_directory) {
    auto& [with_new_id, action] = steps.InsertBeforeLast();
    with_new_id.broker(id).new_directory = true;
    action.outcome = Outcome::kNewDirectory;
  }
}

void AddCrashes(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  AddKill(config, state, id, Outcome::kPlain, steps);
  AddKill(config, state, id, Outcome::kUnflushed, steps);
  AddPowerLosses(config, state, id, steps);
  AddLogHoles(config, state, id, steps);
  AddDiskWipe(config, state, id, steps);
}

// A controlled shutdown, together with the controller's reaction to it.
void AddCleanShutdown(const Config& config, const State& state, BrokerId id, KafkaSteps& steps) {
  if (!FaultAllowedNow(config, state, Fault::kCleanRestart)) return;
  State& next = steps.Add({.kind = Kind::kCleanShutdown, .broker = id});
  CountFaults(config, next, Fault::kCleanRestart);
  Broker& broker = next.broker(id);
  // A fetch that is served after the shutdown, but in its own epoch, might as well have come
  // before.
  if (!config.fine_timing && !config.rules.late_fetch_after_shutdown) {
    ForgetRole(broker, Role::kNone);
  }
  StopProcess(config, next, id);
  broker.flushed = broker.log.leo();
  broker.saved_hw = broker.hw;
  // The marker of a clean stop holds the broker epoch, and counts only if that is a real one.
  broker.stopped_cleanly = !state.broker(id).unregistered;
  Fence(config, id, steps);
}

// The broker loads whichever HW it last wrote to its checkpoint file. It registers at once,
// unless it could fetch in between.
void AddRestarts(const Config& config, const State& state, BrokerId id, Kind kind,
                 KafkaSteps& steps) {
  for (int hw = state.broker(id).hw; hw >= state.broker(id).saved_hw; --hw) {
    State& next = steps.Add({.kind = kind, .broker = id, .number = static_cast<Offset>(hw)});
    if (kind == Kind::kFailover) CountFaults(config, next, Fault::kControllerFailover);
    StartProcess(config, next.broker(id), hw);
    if (next.broker(id).registered()) Register(config, id, steps);
  }
}

}  // namespace

void StartProcess(const Config& config, Broker& broker, Offset hw) {
  broker.role = Role::kNone;
  broker.unread_versions = 1;
  broker.hw = broker.saved_hw = hw;
  broker.unregistered = config.rules.unregistered_fetch;
}

void StopProcess(const Config& config, State& state, BrokerId id) {
  LeaveLateMessageOnStop(config, state, id);
  Broker& broker = state.broker(id);
  ForgetRole(broker, Role::kStopped);
  broker.unread_versions = 0;
  state.overlooked.erase(id);
  // LogLoader does not flush what it recovers, so a flush that is cut short is never made up for.
  broker.flushing = broker.unregistered = broker.stopped_cleanly = false;
  // Loading the log will drop an epoch that has no records.
  broker.cache.DropFrom(broker.log.leo());
}

void AddStopsAndRestarts(const Config& config, const State& state, KafkaSteps& steps) {
  const BrokerSet victims =
      AnyFaultAllowedNow(config, state) ? PossibleVictims(config, state) : BrokerSet{};
  for (const BrokerId id : config.brokers()) {
    if (!state.broker(id).running()) {
      if (config.rules.unregistered_fetch || MayRegister(config, state, id)) {
        AddRestarts(config, state, id, Kind::kRestart, steps);
      } else if (!config.kraft() && FaultAllowedNow(config, state, Fault::kControllerFailover)) {
        // onControllerFailover. A new controller cannot tell that a live broker has just restarted.
        AddRestarts(config, state, id, Kind::kFailover, steps);
      }
    } else if (victims.contains(id)) {
      AddCrashes(config, state, id, steps);
      AddCleanShutdown(config, state, id, steps);
    }
  }
}

}  // namespace replicheck::kafka
