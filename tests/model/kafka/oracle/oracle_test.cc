// A search that prunes nothing is the oracle for all reductions together.

#include <gtest/gtest.h>

#include <mutex>

#include "checker/model_task.h"
#include "checker/search.h"
#include "properties/kafka/property_spec.h"
#include "tests/model/kafka/random_settings.h"

namespace replicheck::kafka {
namespace {

// All that the built-in safety properties read, whatever the brokers are called.
using Outline = std::array<std::uint64_t, kMaxBrokers + 1>;

Outline OutlineOf(const State& state) {
  Outline outline{};
  for (const BrokerId id : BrokerSet::UpTo(kMaxBrokers)) {
    const Broker& broker = state.broker(id);
    const int standing = (broker.running() ? 1 : 0) + (state.controller.isr.contains(id) ? 2 : 0) +
                         (id == state.acting_leader() ? 4 + 8 * broker.hw : 0);
    outline[id] = broker.log.ids.bits << 8 | standing;
  }
  std::sort(outline.begin() + 1, outline.end());
  outline[0] = state.committed.bits << 16 | state.acknowledged.bits;
  return outline;
}

// The least faults with which each outline is reached. Two searches that agree on this agree on
// every property of outlines, which says more than comparing a few verdicts.
std::map<Outline, int> LeastFaults(const KafkaModel& model, std::uint64_t& states) {
  std::map<Outline, int> least;
  std::mutex mutex;
  KafkaProperty note = Invariant<KafkaModel>("note", "", [](const State&) { return true; });
  note.hits = [&](std::span<const State> batch) {
    // Most states of a batch share their outline with the one before, and need no lock.
    std::pair<Outline, int> last{{}, -1};
    for (const State& state : batch) {
      const std::pair<Outline, int> found{OutlineOf(state), state.faults};
      if (found == std::exchange(last, found)) continue;
      const std::scoped_lock lock(mutex);
      int& faults = least.try_emplace(found.first, found.second).first->second;
      faults = std::min(faults, found.second);
    }
    return 0;
  };
  const SearchResult result =
      Search(*MakeTask(model, {note}), {.threads = 2, .memory_bytes = std::uint64_t{8} << 30})
          .value();
  EXPECT_TRUE(result.explored_everything);
  states = result.states;
  return least;
}

void ExpectSameOutlines(const std::string& options) {
  const Config config = ConfigOf(options);
  std::uint64_t all_states = 0;
  std::uint64_t kept_states = 0;
  const auto expected = LeastFaults(KafkaModel(config), all_states);
  EXPECT_EQ(LeastFaults(KafkaModel(config, AllReductions()), kept_states), expected) << options;
  EXPECT_LT(kept_states, all_states) << options;
}

TEST(Oracle, ReductionsKeepEveryOutlineWithThreeReplicasAndTwoFaults) {
  for (const char* cluster :
       {"4.4 --min-isr 2", "4.4 --acks 1 --unclean-election true --suspected-races off",
        // Here a fetch's answer can be late. With every kind of fault it would have 31 M states.
        ("3.6 --min-isr 2 --first-offset 1 --power-losses 0 --disk-wipes 0 --clean-restarts 0 "
         "--isolations 0"),
        // Without lost logs fewer outlines are reached, so a wrong one cannot hide among them.
        "2.8 --acks all --min-isr 2 --power-losses 0 --disk-wipes 0", "2.8 --acks all --min-isr 2",
        "0.11 --acks all --min-isr 2"}) {
    ExpectSameOutlines(
        absl::StrCat("--replicas 3 --writes 1 --faults 2 --kafka-version ", cluster));
  }
  for (int seed = 0; seed < SeedCount(0); ++seed) ExpectSameOutlines(RandomSettings(seed, 3, 1, 2));
}

// Here an answer can be rewritten, and `unchanged-answers` leaves that out.
TEST(Oracle, RewrittenAnswersDoNoHarmWithThreeRecords) {
  ExpectSameOutlines("--kafka-version 3.9.0 --min-isr 2 --writes 3 --leader-moves 1");
}

TEST(Oracle, ReductionsKeepEveryOutlineWithAHoleInALog) {
  ExpectSameOutlines("--replicas 2 --min-isr 2 --writes 2 --log-holes 1 --leader-moves 1");
}

}  // namespace
}  // namespace replicheck::kafka
