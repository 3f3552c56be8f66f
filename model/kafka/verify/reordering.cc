#include "model/kafka/verify/reordering.h"

#include <algorithm>

#include "model/kafka/protocol/metadata.h"

namespace replicheck::kafka {
namespace {

// A late fetch that moves ahead of its sender's stop is an ordinary one.
auto Like(const Action& original) {
  return [original](const Action& moved) {
    const bool is_prompt = moved.kind == Kind::kFetch && original.kind == Kind::kLateFetch;
    return (moved.kind == original.kind || is_prompt) && moved.broker == original.broker &&
           moved.dropped == original.dropped;
  };
}

template <class Fits>
void AddStatesAfter(const Config& config, const std::vector<State>& states, Fits fits,
                    std::vector<State>& after) {
  thread_local KafkaSteps steps;
  for (const State& state : states) {
    for (const KafkaStep& step : PlainSteps(config, state, steps)) {
      const auto is_same = [&](const State& known) { return SameBytes(known, step.state); };
      if (fits(step.action) && std::ranges::none_of(after, is_same)) after.push_back(step.state);
    }
  }
}

// The newest record takes the number `first`, and those from `first` on move up by one.
void MoveNewestRecord(const Config& config, RecordId first, State& state) {
  const auto renamed = [&](RecordId record) {
    if (record < first) return record;
    return record == state.records ? first : static_cast<RecordId>(record + 1);
  };
  const auto rename_all = [&](RecordSet& records) {
    for (const RecordId record : std::exchange(records, {})) records.insert(renamed(record));
  };
  const State old = state;
  for (const RecordId record : RecordSet::UpTo(state.records)) {
    state.record_epochs[renamed(record)] = old.epoch_of(record);
    state.record_offsets.Set(renamed(record), old.offset_of(record));
  }
  for (const BrokerId id : config.brokers()) {
    Broker& broker = state.broker(id);
    for (int offset = 0; offset < broker.log.leo(); ++offset) {
      broker.log.ids.Set(offset, renamed(broker.log[offset]));
    }
    broker.late_record = renamed(broker.late_record);
    rename_all(broker.waiting);
  }
  for (RecordSet* records :
       {&state.committed, &state.acknowledged, &state.consumer.read, &state.holes}) {
    rename_all(*records);
  }
}

}  // namespace

Epoch EpochOfStep(const State& before, const Action& action) {
  if (action.kind == Kind::kMetadata) return VersionAt(before, action.number).epoch;
  if (action.kind == Kind::kLateFetch) return before.broker(action.other).epoch;
  constexpr std::array kOfRole = {
      Kind::kWrite,      Kind::kResend,    Kind::kNewSequence, Kind::kFetch, Kind::kTruncate,
      Kind::kLateAnswer, Kind::kIsrAnswer, Kind::kRaiseHw,     Kind::kRead,  Kind::kHearMinIsr};
  if (action.broker == kNobody || std::ranges::count(kOfRole, action.kind) == 0)
    return before.controller.epoch;
  const Broker& broker = before.broker(action.broker);
  return broker.leads() || broker.follows() ? broker.epoch : before.controller.epoch;
}

std::vector<State> EndsWithFirstStepLast(const Config& config, const RunOf<State, Action>& run,
                                         bool may_rename_records) {
  // A step that changes only what its broker will forget need not be taken at all.
  std::vector<State> states = {run.states.front()};
  for (std::size_t i = 1; i < run.actions.size(); ++i) {
    AddStatesAfter(config, std::vector(states), Like(run.actions[i]), states);
  }
  // A follower may have caught up in the meantime. The leader then drops it by a request that it
  // sent before, or without fine timing the controller fences it, at the same cost.
  Config lenient = config;
  lenient.SwitchOff(&Rules::keep_caught_up_follower);
  std::vector<State> ends = states;
  AddStatesAfter(lenient, states, Like(run.actions.front()), ends);
  if (!may_rename_records || run.states[1].records == run.states[0].records) return ends;
  for (State& end : ends) {
    if (end.records != run.states.back().records) continue;
    MoveNewestRecord(config, RecordId{run.states[1].records}, end);
    end.record_messages = run.states.back().record_messages;
  }
  return ends;
}

std::vector<State> EndsWithPromptAnswer(const Config& config, const RunOf<State, Action>& run,
                                        std::size_t fetch) {
  std::vector<State> states = {run.states[fetch]};
  for (std::size_t i = fetch; i + 1 < run.actions.size(); ++i) {
    Action same = run.actions[i];
    if (i == fetch) same.outcome = Outcome::kPlain;
    // The follower may put off a version, which would end the flush of the answer's record.
    const bool is_idle = same.kind == Kind::kMetadata && same.broker == run.actions[fetch].broker;
    AddStatesAfter(
        config, is_idle ? std::vector(states) : std::exchange(states, {}),
        [&](const Action& action) { return action == same; }, states);
  }
  return states;
}

}  // namespace replicheck::kafka
