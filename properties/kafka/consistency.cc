// Properties that compare the replicas' logs.

#include <bit>

#include "absl/strings/str_cat.h"
#include "model/kafka/describe/wording.h"
#include "properties/kafka/explain.h"
#include "properties/kafka/property_spec.h"

namespace replicheck::kafka {
namespace {

using absl::StrCat;

struct Difference {
  BrokerId first;
  BrokerId second;
  int offset;
};

// The first two brokers whose logs differ below the offset `end_of(a, b)`.
template <class EndOf>
std::optional<Difference> FindDifference(const Config& config, const State& state, EndOf end_of) {
  for (int i = 0; i + 1 < config.broker_count(); ++i) {
    for (int j = i + 1; j < config.broker_count(); ++j) {
      const Broker& a = state.brokers.values[i];
      const Broker& b = state.brokers.values[j];
      const int offset = std::countr_zero(a.log.ids.bits ^ b.log.ids.bits) / 4;
      if (offset < end_of(a, b)) {
        return Difference{static_cast<BrokerId>(i + 1), static_cast<BrokerId>(j + 1), offset};
      }
    }
  }
  return std::nullopt;
}

std::optional<Difference> BelowBothHws(const Config& config, const State& state) {
  return FindDifference(config, state, [](const Broker& a, const Broker& b) {
    return a.registered() && b.registered() ? std::min(a.hw, b.hw) : 0;
  });
}

std::optional<Difference> UpToEqualEpochs(const Config& config, const State& state) {
  return FindDifference(config, state, [&](const Broker& a, const Broker& b) {
    int end = std::min(a.log.leo(), b.log.leo());
    while (end > 0 && state.epoch_of(a.log[end - 1]) != state.epoch_of(b.log[end - 1])) --end;
    return end;
  });
}

// Two records that were committed at one offset cannot both be in the leader's log.
bool HwsCoverOnlyWhatLeaderKeeps(const State& state) {
  const BrokerId leader = state.acting_leader();
  if (leader != kNobody && !state.broker(leader).log.records().includes(state.committed))
    return false;
  return std::ranges::all_of(state.brokers, [&](const Broker& broker) {
    return state.committed.includes(broker.log.Below(broker.hw).records());
  });
}

template <auto kFind>
PropertySpec NoDifference(const PropertyInfo& info, const char* consequence) {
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
  PropertySpec spec = MakeSpec(
      info, [](const Config& config, const State& state) { return !kFind(config, state); },
      conclude);
  spec.observed = {.log_pairs = true};
  return spec;
}

}  // namespace

std::vector<PropertySpec> ConsistencyProperties() {
  PropertySpec matching =
      NoDifference<UpToEqualEpochs>({"log-matching",
                                     "If two logs hold records of one epoch at some offset, they "
                                     "are the same up to and including it"},
                                    "Yet there or further on they hold records of one epoch, so "
                                    "truncation by epoch cannot tell them apart.");
  matching.observed.record_epochs = true;
  PropertySpec consistency = NoDifference<BelowBothHws>(
      {"replica-consistency",
       "No two running replicas hold different records at an offset below both their HWs"},
      "Both count that offset as committed, so what a consumer reads depends on which one "
      "it reads from.");
  consistency.for_any_writes = HwsCoverOnlyWhatLeaderKeeps;
  return {consistency, matching};
}

}  // namespace replicheck::kafka
