#include "model/kafka/reduce/reductions.h"

#include <gmock/gmock.h>

#include "properties/kafka/property_spec.h"
#include "tests/model/kafka/random_settings.h"
#include "tests/support/agreement.h"

namespace replicheck::kafka {
namespace {

// For each property its verdict and the least faults that break it.
std::vector<std::string> Answers(const std::string& options) {
  std::vector<std::string> answers;
  CheckResult result;
  EXPECT_NO_THROW(result = testing::Check(options)) << options;
  for (const PropertyResult& property : result.properties) {
    answers.push_back(absl::StrCat(property.name, " ", VerdictName(property.verdict), " ",
                                   property.trace ? property.trace->faults : 0));
  }
  return answers;
}

void ExpectSameAnswers(const std::string& options, unsigned seed) {
  const std::vector<std::string> alone = {"--symmetry on", "--reduction dead-fields=on",
                                          "--reduction epoch-ranks=on",
                                          "--reduction epoch-order=on"};
  const std::string unreduced = options + " --symmetry off --reduction all=off ";
  const std::vector<std::string> expected = Answers(unreduced);
  EXPECT_EQ(Answers(options), expected) << options;
  EXPECT_EQ(Answers(unreduced + alone[seed % alone.size()]), expected)
      << unreduced << alone[seed % alone.size()];
}

TEST(SlowReductions, KeepSafetyVerdictsAndLeastFaultsOverLargeRandomSettings) {
  std::vector<std::array<int, 3>> sizes = {{2, 1, 2}, {3, 1, 1}, {2, 2, 1}};
  if (SeedCount(0) > 0) sizes = {{2, 2, 2}, {3, 2, 1}, {2, 1, 3}, {3, 1, 2}};
  for (int seed = 0; seed < SeedCount(18); ++seed) {
    const auto [replicas, writes, faults] = sizes[seed / 4 % sizes.size()];
    ExpectSameAnswers(
        RandomSettings(seed, replicas, writes, faults) +
            " --property replica-consistency --property committed-durability --property "
            "acked-durability"
            " --property isr-completeness --property log-matching" +
            (seed % 3 == 0 ? " --property consumed-durability --property monotonic-latest-offset"
                           : ""),
        seed);
  }
}

TEST(SlowReductions, KeepLivenessAndClientVerdictsOverLargeRandomSettings) {
  for (int seed = 0; seed < SeedCount(6); ++seed) {
    ExpectSameAnswers(
        RandomSettings(seed, 2, 1, 2) +
            " --property replicas-converge --property leader-returns --property writes-complete",
        seed);
    ExpectSameAnswers(
        RandomSettings(seed, 2, 1 + seed % 2, 1) + (seed % 2 == 0 ? "" : " --retries 0") +
            (seed % 2 == 0 ? " --outbox true" : "") +
            " --property no-duplicates --property in-order --property eventual-delivery",
        seed);
  }
}

TEST(SlowReductions, KeepVerdictsAndLeastFaultsOverLargeRandomOperations) {
  std::vector<std::array<int, 3>> sizes = {{2, 1, 1}};
  if (SeedCount(0) > 0) sizes = {{2, 1, 2}, {2, 2, 1}};
  for (int seed = 0; seed < SeedCount(22); ++seed) {
    ExpectSameAnswers(SearchableOperations(seed, sizes[seed % sizes.size()]) +
                          " --property replica-consistency --property committed-durability"
                          " --property acked-durability --property isr-completeness",
                      seed);
    ExpectSameAnswers(RandomOperations(seed + 11'000, 2, seed % 2, 1) +
                          (seed % 3 == 0 ? "" : " --stay-down 1 --kills 1") +
                          " --property replicas-converge --property leader-returns"
                          " --property writes-complete --property reassignment-completes",
                      seed);
  }
}

TEST(FineTiming, OnlyAddsSteps) {
  ForEachRandomStep(60, [](const KafkaModel& model, const State& state, auto&, auto&) {
    // Only fine timing leads to such a disk, and only fine timing looks at it.
    if (std::ranges::count(state.brokers, Directory::kNew, &Broker::directory) > 0) return;
    const auto fine = SuccessorsOf(model, state);
    for (const auto& step : SuccessorsOf(model.WithoutFineTiming(), state)) {
      const auto is_like = [&](const auto& other) { return other.action == step.action; };
      ASSERT_TRUE(std::ranges::any_of(fine, is_like)) << InfoOf(step.action.kind).name;
    }
  });
}

TEST(FineTiming, IsTheDefaultAndATraceSaysIfItNeedsIt) {
  const std::string options =
      "--replicas 2 --min-isr 1 --kills 1 --isolations 1 --property replica-consistency";
  const auto needs_it = ::testing::HasSubstr("needs fine timing");
  EXPECT_THAT(testing::StoryOf(testing::Check(options).properties[0]), needs_it);
  const CheckResult coarse = testing::Check(options + " --fine-timing off");
  EXPECT_EQ(coarse.verdict(), Verdict::kHolds);
  EXPECT_THAT(coarse.bounds, ::testing::HasSubstr("no fine timing"));
  const CheckResult plain = testing::Check("--acks 1 --kills 1 --property acked-durability");
  EXPECT_EQ(plain.verdict(), Verdict::kViolated);
  EXPECT_THAT(testing::StoryOf(plain.properties[0]), ::testing::Not(needs_it));
}

TEST(Reductions, KeepALateFetchThatCanDoHarm) {
  for (const char* races : {"on", "off"}) {
    ExpectSameAnswers(absl::StrCat("--replicas 2 --min-isr 2 --writes 1 --disk-wipes 1 "
                                   "--isolations 1 --property isr-completeness --suspected-races ",
                                   races),
                      4);
  }
}

// Before 2.7 only a deposed leader can serve a follower at its HW without adding it to the ISR.
TEST(Reductions, KeepWhatADeposedLeaderDoesUnderZooKeeper) {
  Options options =
      testing::OptionsOfWords("--kafka-version 2.6 --acks 1 --writes 2 --isolations 2");
  options.Add("find",
              "size(controller.isr) == 1 and (exists x, y in acknowledged: size(y.holders) == 0 "
              "and x.offset == y.offset and size(x.holders) == 2 and "
              "size(x.holders & controller.isr) == 0)");
  EXPECT_TRUE(testing::Check(options).properties.back().trace.has_value());
}

TEST(KafkaModel, EngineAgreesWithTheReference) {
  for (int seed = 0; seed < 6; ++seed) {
    const std::string options = RandomSettings(seed, 2 + seed % 2, 1, 2 - seed % 2);
    SCOPED_TRACE(options);
    Config config = ConfigOf(options);
    Reductions wanted = ForTraces(AllReductions());
    wanted.symmetry = seed % 3 != 0;
    std::vector<KafkaProperty> properties;
    for (const PropertySpec& spec : DurabilityProperties()) properties.push_back(spec.make(config));
    testing::ExpectEngineAgreesWithReference(KafkaModel(config, wanted), properties);
  }
}

std::set<std::string> ReducedSuccessors(const KafkaModel& model, State state) {
  std::set<std::string> next;
  for (auto [successor, action] : SuccessorsOf(model, state)) {
    // Such a step changes nothing else, so no shortest run ends with it still on its way.
    if (action.outcome == Outcome::kAnswerDelayed &&
        successor.broker(action.broker).late == Late::kDivergedAnswer)
      continue;
    model.Reduce(successor);
    next.insert(testing::BytesOf(successor));
  }
  model.Reduce(state);
  next.erase(testing::BytesOf(state));
  return next;
}

// Replaying a trace rests on this, and random runs try it at bounds that no search reaches.
TEST(Reductions, AStateHasEverySuccessorOfItsReducedForm) {
  for (int seed = 0; seed < SeedCount(150); ++seed) {
    const std::string options = (seed % 7 > 4 ? RandomOperations : RandomSettings)(
        seed, 2 + seed % 3, 1 + seed % 4, 1 + seed % 5);
    Config config = ConfigOf(options);
    const KafkaModel model(config, ForTraces(AllReductions()), {.states_on_the_way = seed % 7 < 2});
    for (unsigned index = 0; index < 10; ++index) {
      for (const State& state : RandomRunOf(model, {1, index, 60}).states) {
        State reduced = state;
        model.Reduce(reduced);
        ASSERT_TRUE(std::ranges::includes(ReducedSuccessors(model, state),
                                          ReducedSuccessors(model, reduced)))
            << options << ", seed " << seed << ", run " << index;
      }
    }
  }
}

// Exhaustive searches cannot reach the bounds at which a field would be too narrow.
TEST(KafkaModel, RandomRunsWithManyFaultsFitTheDeclaredBits) {
  for (int seed = 0; seed < SeedCount(150); ++seed) {
    const std::string options = seed % 2 == 0
                                    ? RandomSettings(seed, 1 + seed % 6, 1 + seed % 9, 1 + seed % 7)
                                    : RandomOperations(seed, 2 + seed % 3, 1 + seed % 5, seed % 7);
    Config config = ConfigOf(options);
    config.clients = {seed % 2 == 0, seed % 3 == 0, seed % 3 == 0, seed % 4 == 0};
    Reductions wanted = seed % 11 < 3 ? Reductions{} : AllReductions();
    wanted.epoch_ranks = seed % 4 < 2;
    const KafkaModel model(config, wanted);
    std::vector<Packing<State>> packings;
    for (int faults = 0; faults <= config.max_faults; ++faults)
      packings.emplace_back(model.BitsUsed(faults));
    for (unsigned index = 0; index < 20; ++index) {
      for (State state : RandomRunOf(model, {1, index, 300}).states) {
        model.Reduce(state);
        ASSERT_TRUE(packings[state.faults].Fits(state)) << options;
      }
    }
  }
}

}  // namespace
}  // namespace replicheck::kafka
