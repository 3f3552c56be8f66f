// The argument for `epoch-order` swaps neighbouring steps. This does so, and compares the ends.

#include "model/kafka/reduce/epoch_order.h"

#include <gtest/gtest.h>

#include "tests/model/kafka/random_settings.h"
#include "tests/support/reference_search.h"

namespace replicheck::kafka {
namespace {

// The epoch that a step belongs to when a run is sorted.
Epoch EpochOfStep(const Action& action, const State& after) {
  if (action.kind == Kind::kLateFetch) return after.broker(action.other).epoch;
  const std::set<Kind> in_own_epoch = {Kind::kWrite,      Kind::kFetch,    Kind::kTruncate,
                                       Kind::kLateAnswer, Kind::kMetadata, Kind::kIsrAnswer};
  const bool has_own = in_own_epoch.contains(action.kind) && action.broker != kNobody &&
                       after.broker(action.broker).running() &&
                       after.broker(action.broker).role != Role::kNone;
  return has_own ? after.broker(action.broker).epoch : after.controller.epoch;
}

// What the reduction promises to keep.
std::string EndOfRun(const State& state) {
  using testing::BytesOf;
  std::string end = BytesOf(state.committed) + BytesOf(state.acknowledged) + BytesOf(state.faults) +
                    BytesOf(state.acting_leader()) + BytesOf(state.controller.isr);
  for (const Broker& broker : state.brokers) {
    end += BytesOf(broker.log) + BytesOf(broker.cache) + BytesOf(broker.hw);
    end += BytesOf(broker.running());
  }
  return end;
}

// A step's numbers, such as the age of a version, may change with its place in the run.
bool CanEndAlike(const KafkaModel& model, const State& start, const Action& first,
                 const Action& second, const State& end) {
  const auto is_like = [](const Action& a, const Action& b) {
    // A late fetch that moves ahead of its sender's stop is an ordinary one.
    const bool same_kind =
        a.kind == b.kind || (a.kind == Kind::kFetch && b.kind == Kind::kLateFetch);
    return same_kind && a.broker == b.broker;
  };
  for (const auto& one : SuccessorsOf(model, start)) {
    if (!is_like(one.action, first)) continue;
    for (const auto& two : SuccessorsOf(model, one.state)) {
      if (is_like(two.action, second) && EndOfRun(two.state) == EndOfRun(end)) return true;
    }
  }
  return false;
}

TEST(EpochOrder, AStepOfAnEarlierEpochCanMoveAheadOfOneOfALaterEpoch) {
  int swaps = 0;
  ForEachRandomStep(SeedCount(400), [&](const KafkaModel& model, const State& start,
                                        const Action& later, const State& middle) {
    const Config& config = model.config();
    if (config.clients.retrying_producer || !EpochOrderInfo().needs(config)) return;
    for (const auto& [end, earlier] : SuccessorsOf(model, middle)) {
      if (EpochOfStep(earlier, end) >= EpochOfStep(later, middle)) continue;
      // Two writes would swap their messages, which is why "record order" turns the reduction off.
      if (earlier.kind == Kind::kWrite && later.kind == Kind::kWrite) continue;
      // Without race F a deposed leader hears of a higher min ISR at once. Kafka's never does.
      if (later.kind == Kind::kChangeMinIsr && !config.ever(&Rules::leader_lags_min_isr)) continue;
      // A follower that has caught up in the meantime is fenced instead.
      if (later.kind == Kind::kShrinkIsr && later.dropped.contains(earlier.broker)) continue;
      // A step that changes only a broker's view need not be taken at all.
      if (EndOfRun(end) == EndOfRun(middle)) continue;
      ++swaps;
      EXPECT_TRUE(CanEndAlike(model, start, earlier, later, end))
          << model.Describe(start, later, middle).text << "\n"
          << model.Describe(middle, earlier, end).text;
    }
  });
  EXPECT_GT(swaps, 500);
}

}  // namespace
}  // namespace replicheck::kafka
