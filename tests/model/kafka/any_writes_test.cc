// Verdicts for any number of writes, as users ask for them.

#include <gmock/gmock.h>

#include "tests/model/kafka/random_settings.h"

namespace replicheck::kafka {
namespace {

using ::testing::HasSubstr;

const std::string kDurability = " --min-isr 2 --suspected-races off --property acked-durability";

TEST(AnyWrites, HoldOneAtATimeInFewStates) {
  const CheckResult result = testing::Check(
      "--kafka-version 4.4 --min-isr 2 --suspected-races off --scenario one-at-a-time "
      "--writes unlimited");
  EXPECT_EQ(result.verdict(), Verdict::kHolds);
  EXPECT_THAT(result.bounds, HasSubstr("any number of writes"));
  EXPECT_LE(result.states, 10'000);
}

TEST(AnyWrites, AnOrdinaryPassSaysSoOnlyIfTheProofApplies) {
  const auto also_holds = [](const std::string& release) {
    const CheckResult result = testing::Check("--kills 1 --kafka-version " + release + kDurability);
    EXPECT_EQ(result.verdict(), Verdict::kHolds);
    return result.properties[0].also_holds;
  };
  EXPECT_EQ(also_holds("4.4"), "for any number of writes");
  EXPECT_EQ(also_holds("3.9.1"), "for any number of writes");
  EXPECT_EQ(also_holds("4.0.0"), "");
}

TEST(AnyWrites, AreIncompleteWithNoProofAndNoViolation) {
  const CheckResult result = testing::Check(
      "--kafka-version 4.0.0 --replicas 2 --kills 1 --writes unlimited" + kDurability);
  EXPECT_EQ(result.verdict(), Verdict::kIncomplete);
  EXPECT_THAT(result.warnings, ::testing::Contains(HasSubstr("No proof covers")));
}

// With one write, which is all that the proof has, this check holds.
TEST(SlowAnyWrites, FindRaceN) {
  const CheckResult result = testing::Check(
      "--min-isr 2 --leader-moves 2 --suspected-races off --rule older_batch_in_answer=on "
      "--writes unlimited --property isr-completeness");
  EXPECT_EQ(result.verdict(), Verdict::kViolated);
}

TEST(AnyWrites, NeverHoldWhereSomeNumberOfWritesFailsOverRandomSettings) {
  int proved = 0;
  for (int seed = 0; seed < SeedCount(150); ++seed) {
    const std::string options = RandomSettings(seed, 2, 1, 1 + seed % 2) +
                                " --suspected-races off --rule older_batch_in_answer=off "
                                "--property acked-durability --property replica-consistency";
    const CheckResult one = testing::Check(options);
    if (std::ranges::count(one.properties, "", &PropertyResult::also_holds) > 0) continue;
    ++proved;
    EXPECT_EQ(testing::Check(options + " --writes 3 --reduction one-write=off").verdict(),
              Verdict::kHolds)
        << options;
  }
  EXPECT_GT(proved, 5);
}

}  // namespace
}  // namespace replicheck::kafka
