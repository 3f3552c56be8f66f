#include <gmock/gmock.h>

#include "tests/support/checks.h"

namespace replicheck::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::int64_t> LostOffsets(const CheckResult& result) {
  return result.properties.back().trace.value_or(Trace{}).lost_offsets;
}

TEST(Story, TheHwTrailsByOneFetchRound) {
  const CheckResult result = Check("", "sync");
  EXPECT_EQ(result.verdict(), Verdict::kHolds);
  EXPECT_THAT(StoryOf(result.properties[0]),
              ContainsRegex("gets m1 to m4.*HW rises to 16.*gets HW 16"));
}

TEST(Story, AFollowerCutsToTheHwAndRejoins) {
  EXPECT_THAT(
      StoryOf(Check("", "follower-recovers").properties[0]),
      ContainsRegex(
          "is killed.*is 13, and cuts its log back to 13, dropping m2.*adds it to the ISR"));
  EXPECT_EQ(Check("--kills 0", "follower-recovers").verdict(), Verdict::kViolated);
}

TEST(Story, TheOldLeaderLoses14And15) {
  for (const char* variant : {"", "--rule cut_to_current_hw=on", "--kafka-version 4.4"}) {
    const CheckResult result = Check(variant, "offset-14-15");
    EXPECT_THAT(LostOffsets(result), ElementsAre(14, 15));
    EXPECT_THAT(StoryOf(result.properties[0]),
                ContainsRegex("Broker 1 cut m3 and m4.*offsets 12 and 13\\) survive"));
    EXPECT_THAT(StoryOf(result.properties[0]), ::testing::Not(HasSubstr("race")));
  }
  EXPECT_THAT(LostOffsets(Check("--first-offset 1000 --writes 3 --lose 1001,1002", "offset-14-15")),
              ElementsAre(1001, 1002));
  EXPECT_THAT(LostOffsets(Check("--first-offset 0 --writes 1 --lose 0", "offset-14-15")),
              ElementsAre(0));
  EXPECT_EQ(Check("--writes 2 --lose 12", "offset-14-15").verdict(),
            Verdict::kHolds);  // A log has no holes.
  EXPECT_EQ(Check("--acks all", "offset-14-15").verdict(), Verdict::kHolds);
}

TEST(Story, TheClaimIsTrueOnlyForOneKill) {
  const auto verdicts = [](const char* options) {
    return Verdicts(Check(options, "consistent-yet-lossy"));
  };
  EXPECT_THAT(verdicts(""), ElementsAre("holds", "holds", "violated"));
  EXPECT_THAT(verdicts("--rule cut_to_current_hw=on"),
              ElementsAre("violated", "holds", "violated"));
  EXPECT_THAT(verdicts("--acks all"), ElementsAre("holds", "holds", "holds"));
  EXPECT_THAT(verdicts("--acks all --min-isr 2 --kills 2"),
              ElementsAre("violated", "violated", "violated"));
}

// results/outbox has the same with three replicas.
TEST(Outbox, DeliversEverythingAtThePriceOfDuplicates) {
  const auto verdicts = [](const std::string& words) {
    return Verdicts(Check("--replicas 2 " + words, "outbox"));
  };
  EXPECT_THAT(verdicts("--outbox false --retries 0"), ElementsAre("violated", "holds"));
  EXPECT_THAT(verdicts(""), ElementsAre("holds", "violated"));
  EXPECT_THAT(verdicts("--skip-duplicates true"), ElementsAre("holds", "holds"));
  // The resends that delivery needs are not rationed.
  EXPECT_THAT(verdicts("--retries 0"), ElementsAre("holds", "holds"));
}

TEST(Outbox, CannotDeliverThroughAStuckPartition) {
  const CheckResult result =
      Check("--outbox true --writes 2 --retries 0 --property eventual-delivery",
            "history/12-followers-exit");
  EXPECT_THAT(StoryOf(result.properties[0]), HasSubstr("exits after every restart"));
}

TEST(Producer, NeedsIdempotenceAgainstDuplicatesAndReordering) {
  const std::string options =
      "--replicas 2 --kills 1 --property no-duplicates --property in-order ";
  EXPECT_THAT(Verdicts(Check(options + "--max-in-flight 1")), ElementsAre("holds", "holds"));
  EXPECT_THAT(Verdicts(Check(options + "--kafka-version 2.4 --acks all --idempotence true")),
              ElementsAre("holds", "holds"));
  // A leader takes the producer's second message first if it has no record of that producer.
  EXPECT_THAT(Verdicts(Check(options)), ElementsAre("holds", "violated"));
  EXPECT_THAT(Verdicts(Check(options + "--idempotence false")),
              ElementsAre("violated", "violated"));
  EXPECT_THAT(Verdicts(Check(options + "--idempotence false --max-in-flight 1")),
              ElementsAre("violated", "holds"));
  EXPECT_THAT(Verdicts(Check(options + "--idempotence false --retries 0")),
              ElementsAre("holds", "holds"));
  EXPECT_THAT(Verdicts(Check(options + "--kafka-version 3.1.0")),
              ElementsAre("violated", "violated"));
}

TEST(Producer, AnOvertakenFirstMessageIsNamedWithItsCure) {
  for (const char* property :
       {"eventual-delivery", "in-order", "no-duplicates", "processed-once"}) {
    const std::string options =
        std::string("--replicas 2 --min-isr 2 --faults 0 --retries 2 --property ") + property;
    EXPECT_THAT(StoryOf(Check(options).properties[0]),
                ContainsRegex("took m2 ahead of m1.*KAFKA-14359.*--max-in-flight 1"))
        << property;
    EXPECT_EQ(Check(options + " --max-in-flight 1").verdict(), Verdict::kHolds) << property;
  }
}

TEST(Producer, OtherCausesAreNotBlamedOnOvertaking) {
  for (const char* options :
       {"--faults 0 --property in-order --idempotence false",
        "--faults 0 --property no-duplicates --outbox true",
        "--faults 0 --property processed-once --idempotence false",
        "--disk-wipes 1 --property processed-once --max-in-flight 1",
        "--disk-wipes 1 --property eventual-delivery --max-in-flight 1",
        "--disk-wipes 1 --property eventual-delivery --rule any_first_sequence=off"}) {
    const CheckResult result = Check(std::string("--replicas 1 ") + options);
    EXPECT_EQ(result.verdict(), Verdict::kViolated) << options;
    EXPECT_THAT(StoryOf(result.properties[0]), ::testing::Not(HasSubstr("KAFKA-14359"))) << options;
  }
}

TEST(Producer, WithAcks0LosesAWriteWithoutAnyFault) {
  EXPECT_THAT(Verdicts(Check("--acks 0 --faults 0")), ElementsAre("holds", "holds", "violated"));
}

TEST(Consumer, ReadsAnUncommittedRecordFromAFollowerBefore341) {
  const std::string options = "--property consumed-durability --read-from-followers ";
  const std::string example = "history/15-hw-raised-before-truncation";
  EXPECT_EQ(Check(options + "true", example).verdict(), Verdict::kViolated);
  EXPECT_EQ(Check(options + "false", example).verdict(), Verdict::kHolds);
}

TEST(Clients, AddNoStatesToACheckThatDoesNotNeedThem) {
  EXPECT_EQ(Check("--kills 1 --outbox true --retries 3 --read-from-followers true").states,
            Check("--kills 1").states);
}

TEST(Logs, AnIncompleteIsrAndUnmatchedLogsGoWithTheirFixes) {
  const std::string options = "--property isr-completeness --property log-matching ";
  const std::string example = "history/06-epoch-unknown-to-the-leader";
  EXPECT_THAT(Verdicts(Check(options, example)), ElementsAre("violated", "violated"));
  EXPECT_THAT(Verdicts(Check(options + "--kafka-version 2.1", example)),
              ElementsAre("holds", "holds"));
}

TEST(Liveness, DoesNotDependOnWritesOrFaultsLeft) {
  const std::string all =
      " --property replicas-converge --property leader-returns --property writes-complete";
  for (const char* bounds :
       {"--writes 0 --faults 1", "--writes 2 --faults 1", "--replicas 2 --writes 1 --faults 2"}) {
    EXPECT_THAT(Verdicts(Check(bounds + all + " --min-isr 2")),
                ElementsAre("holds", "holds", "holds"))
        << bounds;
  }
  // With no isolation left, the leader still gives up on a follower that is stuck.
  EXPECT_THAT(Verdicts(Check("--min-isr 1" + all, "history/13-endless-truncation")),
              ElementsAre("violated", "holds", "holds"));
  EXPECT_THAT(Verdicts(Check(all, "history/13-endless-truncation")),
              ElementsAre("violated", "holds", "violated"));
  EXPECT_EQ(Check("--replicas 1 --kills 1 --rule last_known_leader=off --property leader-returns")
                .verdict(),
            Verdict::kViolated);
}

TEST(APass, WarnsIfNothingWasAcknowledged) {
  EXPECT_THAT(Check("--kafka-version 2.8 --acks all --min-isr 4 --kills 1").warnings,
              ElementsAre(HasSubstr("No write was ever")));
  EXPECT_THAT(Check("--kills 1").warnings, ::testing::IsEmpty());
}

}  // namespace
}  // namespace replicheck::testing
