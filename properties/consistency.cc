// Properties that compare the replicas' logs, and the model's checks on itself.

#include <bit>

#include "absl/strings/str_cat.h"
#include "model/kafka/wording.h"
#include "properties/explain.h"
#include "properties/question.h"

namespace replicheck::kafka {
namespace {

using absl::StrCat;

struct Difference {
  BrokerId first;
  BrokerId second;
  int offset;
};

// The first two brokers that differ below `end_of(a, b)`.
template <class EndOf>
std::optional<Difference> FindDifference(const Config& config, const State& state, EndOf end_of) {
  for (BrokerId first = 1; first < config.replicas; ++first) {
    for (BrokerId second = first + 1; second <= config.replicas; ++second) {
      const Broker& a = state.broker(first);
      const Broker& b = state.broker(second);
      const int offset = std::countr_zero(a.log.ids.bits ^ b.log.ids.bits) / 4;
      if (offset < end_of(a, b)) return Difference{first, second, offset};
    }
  }
  return std::nullopt;
}

std::optional<Difference> BelowBothHws(const Config& config, const State& state) {
  return FindDifference(config, state, [](const Broker& a, const Broker& b) {
    return a.running() && b.running() ? std::min(a.hw, b.hw) : 0;
  });
}

std::optional<Difference> UpToEqualEpochs(const Config& config, const State& state) {
  return FindDifference(config, state, [&](const Broker& a, const Broker& b) {
    int end = std::min(a.log.leo(), b.log.leo());
    while (end > 0 && state.epoch_of(a.log[end - 1]) != state.epoch_of(b.log[end - 1])) --end;
    return end;
  });
}

template <auto kFind>
Question NoDifference(const PropertyInfo& info, const char* consequence) {
  const auto conclude = [=](const Config& config, const KafkaRun& run, Trace& trace) {
    const State& end = run.states.back();
    const Difference difference = kFind(config, end).value();
    RecordSet records;
    std::vector<std::string> holdings;
    for (const BrokerId id : {difference.first, difference.second}) {
      const RecordId record = end.broker(id).log[difference.offset];
      const int step = LastStepMaking(run, [&](const State& state) {
        return state.broker(id).log[difference.offset] == record;
      });
      records.insert(record);
      holdings.push_back(StrCat(BrokerName(id), " holds ", RecordNames(end, RecordSet::Of(record)),
                                " from epoch ", end.epoch_of(record),
                                step == 0 ? "" : StrCat(" (since step ", step, ")")));
    }
    MarkRecords(run, records, Cell::Mark::kDiffers, trace);
    trace.conclusion = {StrCat("At offset ", config.RealOffset(difference.offset), ", ",
                               holdings[0], " but ", holdings[1], "."),
                        consequence};
  };
  return Ask(
      info, [](const Config& config, const State& state) { return !kFind(config, state); },
      conclude);
}

bool HwWithinLog(const State& state) {
  return std::ranges::all_of(state.brokers, [](const Broker& b) { return b.hw <= b.log.leo(); });
}

bool OneLeaderForEachEpoch(const State& state, int replicas, bool epochs_are_exact) {
  for (int id = 1; id <= replicas; ++id) {
    const Broker& broker = state.broker(id);
    if (!broker.leads()) continue;
    if (broker.epoch == state.controller.epoch && id != state.controller.leader) return false;
    for (BrokerId other = 1; epochs_are_exact && other < id; ++other) {
      if (state.broker(other).leads() && state.broker(other).epoch == broker.epoch) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<Question> ConsistencyQuestions() {
  Question matching =
      NoDifference<UpToEqualEpochs>({"log-matching",
                                     "If two logs hold records of one epoch at some offset, they "
                                     "are the same up to and including it"},
                                    "Yet there or further on they hold records of one epoch, so "
                                    "truncation by epoch cannot tell them apart.");
  matching.observed.record_epochs = true;
  return {NoDifference<BelowBothHws>(
              {"replica-consistency",
               "No two running replicas hold different records at an offset below both their HWs"},
              "Both count that offset as committed, so what a consumer reads depends on which one "
              "it reads from."),
          matching};
}

std::vector<KafkaProperty> SelfChecks(const KafkaModel& model) {
  const Config& config = model.config();
  return {{PropertyKind::kSanity, "hw-within-log", "a broker's HW is at most its LEO", HwWithinLog},
          {PropertyKind::kSanity, "one-leader", "an epoch has one leader",
           [replicas = config.replicas, exact = !config.reductions.epoch_order](
               const State& state) { return OneLeaderForEachEpoch(state, replicas, exact); }},
          {PropertyKind::kCapacity, "capacity",
           "the model's room for 15 records and 16 unread versions of the metadata",
           [model](const State& state) { return !model.AtCapacity(state); }},
          {PropertyKind::kWitness, "acknowledged",
           "No write was ever acknowledged in any run, so this pass says nothing about durability. "
           "Check --writes, and that --min-isr is at most --replicas.",
           [](const State& state) { return !state.acknowledged.empty(); }}};
}

}  // namespace replicheck::kafka
