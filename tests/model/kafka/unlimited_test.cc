// Checks with faults that never cease, as users ask for them.

#include <gmock/gmock.h>

#include "absl/strings/str_join.h"
#include "model/kafka/protocol/fault_budget.h"
#include "tests/model/kafka/random_settings.h"

namespace replicheck::kafka {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(UnlimitedFaults, HaveTheLargeTableOfVerdicts) {
  const auto rows = testing::TableRows("model/kafka/unlimited.tsv");
  ASSERT_GT(rows.size(), 10);
  for (const auto& row : rows) {
    EXPECT_EQ(absl::StrJoin(testing::Verdicts(testing::Check(row[2])), ","), row[1]) << row[0];
  }
}

TEST(SlowUnlimitedFaults, HoldOneAtATimeWithFiveReplicas) {
  EXPECT_EQ(testing::Check("--kafka-version 4.3 --suspected-races off --property acked-durability "
                           "--min-isr 2 --writes 1 --replicas 5 --faults unlimited --at-once 1")
                .verdict(),
            Verdict::kHolds);
}

TEST(UnlimitedFaults, MixWithBoundedKinds) {
  EXPECT_EQ(BoundsText(ConfigOf("--faults unlimited --at-once 1")),
            "3 replicas, 2 writes and any number of faults of any kind, with at most 1 broker "
            "unhealthy at once");
  EXPECT_EQ(BoundsText(ConfigOf("--power-losses unlimited --disk-wipes 1")),
            "3 replicas, 2 writes and any number of power losses, and at most 1 disk wipe");
  EXPECT_TRUE(ConfigOf("--kills unlimited --faults 2") == ConfigOf("--faults 2"));
  for (const char* options : {"--faults unlimited --kills 1", "--kills unlimited --disk-wipes 2"}) {
    const Config config = ConfigOf(options);
    EXPECT_TRUE(ReadConfig(OptionsOf(SettingsOf(config), "")).value() == config) << options;
  }
}

TEST(UnlimitedFaults, RefuseWhatTheyCannotAnswer) {
  EXPECT_THAT(std::string(ReadConfig(testing::OptionsOfWords("--kills many")).status().message()),
              HasSubstr("from 0 to 25, or 'unlimited'"));
  EXPECT_THAT([] { testing::Check("--faults unlimited --invariant few:faults<9"); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("not counted")));
}

TEST(UnlimitedFaults, StateTheBoundOnLagWhereOneRemains) {
  const std::string options = "--replicas 2 --writes 1 --clean-restarts unlimited --at-once 1 ";
  const std::string bound = "no broker falls more than 3 versions of the metadata behind";
  EXPECT_THAT(testing::Check(options + "--kafka-version 2.0").bounds, HasSubstr(bound));
  EXPECT_THAT(testing::Check(options + "--reduction idle-versions=off").bounds, HasSubstr(bound));
  EXPECT_THAT(testing::Check(options + "--kafka-version 2.2").bounds, Not(HasSubstr(bound)));
}

TEST(UnlimitedFaults, NeverHoldIfEpochsOutgrowTheirRoom) {
  const CheckResult result = testing::Check(
      "--replicas 2 --writes 0 --leader-moves unlimited --invariant low:controller.epoch<100");
  EXPECT_EQ(result.verdict(), Verdict::kIncomplete);
  EXPECT_THAT(result.stopped_by, HasSubstr("epochs"));
}

TEST(UnlimitedFaults, GiveATraceThatNeedsManyOfThem) {
  const CheckResult result = testing::Check(
      "--replicas 2 --writes 0 --leader-moves unlimited --invariant low:controller.epoch<8");
  EXPECT_EQ(result.properties[0].trace.value_or(Trace{}).faults, 8);
}

TEST(AtOnce, AllowsJustTheFaultsThatLeaveFewBrokersUnhealthy) {
  int refused = 0;
  ForEachRandomStep(60, [&](const KafkaModel& model, const State& state, auto&, auto&) {
    Config config = model.config();
    config.at_once = 1;
    auto expected = SuccessorsOf(model, state);
    refused += std::erase_if(expected, [&](const auto& step) {
      return step.state.faults > state.faults && Unhealthy(config, step.state).size() > 1;
    });
    const auto same = [](const auto& a, const auto& b) { return a.action == b.action; };
    ASSERT_TRUE(std::ranges::equal(SuccessorsOf(KafkaModel(config), state), expected, same));
  });
  EXPECT_GT(refused, 0);
}

TEST(AtOnce, WaitsUntilARestartedBrokerIsBackInTheIsr) {
  const auto reaches = [](const std::string& goal) {
    Options options = testing::OptionsOfWords("--writes 0 --kills 2 --at-once 1");
    options.Add("find", goal);
    return testing::Check(options).verdict() == Verdict::kHolds;
  };
  EXPECT_FALSE(reaches("size(controller.isr) == 1"));
  EXPECT_TRUE(reaches("controller.epoch == 2"));
}

}  // namespace
}  // namespace replicheck::kafka
