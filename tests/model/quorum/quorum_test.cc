#include <gmock/gmock.h>

#include "tests/support/process.h"

namespace replicheck::testing {
namespace {

using ::testing::AnyOf;
using ::testing::HasSubstr;

Finished CheckQuorum(const std::string& options) {
  return Scratch().Replicheck("check --model quorum " + options);
}

TEST(Quorum, ABoundOnEpochsFakesNoStuckState) {
  for (const char* release : {"3.6", "3.9", "4.4"}) {
    for (const char* elections : {"0", "1", "2"}) {
      const std::string options = std::string(
                                      "--property leader-returns --writes 0 --kills 1 --isolations "
                                      "1 --delays 0 --kafka-version ") +
                                  release + " --elections " + elections;
      EXPECT_EQ(CheckQuorum(options).exit_code, 0) << options;
    }
  }
}

// Before pre-votes, the survivor of a stuck quorum raises its epoch until the bound stops it.
TEST(Quorum, ABoundOnEpochsHidesNoStuckState) {
  for (const char* elections : {"0", "1", "2"}) {
    const Finished run =
        CheckQuorum(std::string("--property leader-returns --writes 0 --kafka-version 3.9 "
                                "--voter-set dynamic --disk-wipes 2 --elections ") +
                    elections);
    EXPECT_EQ(run.exit_code, 1) << elections;
    EXPECT_THAT(run.out, HasSubstr("another directory id"));
  }
}

TEST(Quorum, HeldUpMessagesChangeNoSmallVerdict) {
  for (const auto& [options, code] : {std::pair{"--kills 1", 0},
                                      {"--disk-wipes 1", 1},
                                      {"--disk-wipes 1 --voter-set dynamic", 0}}) {
    EXPECT_EQ(CheckQuorum(std::string("--elections 1 ") + options).exit_code, code) << options;
  }
}

TEST(Quorum, OneMessageCanBeHeldUpByDefault) {
  const std::string options =
      "--kafka-version 3.9 --voters 2 --disk-wipes 1 --new-disk old-image --property log-matching";
  EXPECT_EQ(CheckQuorum(options).exit_code, 1);
  EXPECT_EQ(CheckQuorum(options + " --delays 0").exit_code, 0);
}

// The two voters that are left must ask each other too, and not only the one that refuses.
TEST(Quorum, HeldUpRefusalsStarveNoElection) {
  EXPECT_EQ(CheckQuorum("--property leader-returns --voter-set dynamic --disk-wipes 1 "
                        "--elections 1 --writes 0")
                .exit_code,
            0);
}

// The case of Figure 8 in the Raft paper.
TEST(Quorum, TheHwNeedsARecordOfTheLeadersEpoch) {
  const std::string check =
      "--faults 0 --property committed-durability --kafka-version 3.9 --elections 3 --delays 0 "
      "--rule hw_needs_own_epoch=";
  EXPECT_EQ(CheckQuorum(check + "off").exit_code, 1);
  EXPECT_EQ(CheckQuorum(check + "on").exit_code, 0);
}

bool Reaches(const std::string& options, const std::string& goal) {
  const Finished run = CheckQuorum(options + " --find '" + goal + "'");
  EXPECT_THAT(run.exit_code, AnyOf(0, 1)) << run.err;
  return run.exit_code == 0;
}

TEST(Quorum, ALeaderThatRemovesItselfDoesNotCountForTheHw) {
  const std::string options =
      "--voter-set dynamic --voter-changes 1 --spare-controllers 0 --elections 0 --faults 0 "
      "--rule removed_leader_is_no_voter=";
  const std::string goal = R"("remove1" in metadata.committed and controller_3.leo == 1)";
  EXPECT_TRUE(Reaches(options + "off", goal));
  EXPECT_FALSE(Reaches(options + "on", goal));
}

TEST(Quorum, ALeaderWhoseRemovalTakesTooLongLeadsOn) {
  EXPECT_TRUE(Reaches(
      "--voter-set dynamic --voter-changes 1 --spare-controllers 0 --elections 0 --faults 0",
      R"("remove1" in metadata.committed and "leader" in controller_1.badges)"));
}

// Controller 1 is elected in epoch 1 at the start, so the vote that is given twice is in epoch 2.
TEST(Quorum, AStaticVoterThatRestartsVotesAgainForAWipedCandidate) {
  const std::string options =
      "--voters 2 --disk-wipes 1 --elections 1 --writes 0 --property one-leader-per-epoch ";
  EXPECT_EQ(CheckQuorum(options + "--kafka-version 3.9 --kills 0").exit_code, 0);
  EXPECT_EQ(CheckQuorum(options + "--kafka-version 3.9 --kills 1").exit_code, 1);
  EXPECT_EQ(CheckQuorum(options + "--kafka-version 3.9 --kills 1 --voter-set dynamic").exit_code,
            0);
}

TEST(Quorum, ASoleVoterElectsItselfAsItStarts) {
  EXPECT_FALSE(
      Reaches("--voters 1 --kills 1", R"(controller.up and not ("leader" in controller.badges))"));
}

TEST(Quorum, ALateAcknowledgementFromARemovedVoterEndsTheLeader) {
  const std::string options =
      "--voter-set dynamic --voter-changes 1 --spare-controllers 0 --elections 0 --writes 0 "
      "--faults 0 --rule check_quorum=off --delays ";
  const std::string goal = R"("resigned" in controller_1.badges and "1" in controller_1.voters)";
  EXPECT_FALSE(Reaches(options + "0", goal));
  EXPECT_TRUE(Reaches(options + "1", goal));
}

// Before 3.9 a voter that has lost track of the leader finds it only by raising the epoch.
TEST(Quorum, AVoterThatWaitsForTheNextEpochIsNotStuck) {
  EXPECT_EQ(CheckQuorum(
                "--property leader-returns --kafka-version 3.6 --elections 1 --faults 3 --delays 0")
                .exit_code,
            0);
}

TEST(Quorum, AskingAboutTimingNarrowsNoOtherVerdict) {
  const std::string options =
      "--elections 1 --disk-wipes 1 --property committed-durability --format json";
  const auto trace_in = [](const std::string& json) {
    return json.substr(json.find("\"steps\""), 2000);
  };
  EXPECT_EQ(trace_in(CheckQuorum(options).out),
            trace_in(CheckQuorum(options + " --property leader-stays").out));
}

TEST(Quorum, TracesReplayAndCanBeContinued) {
  const Scratch scratch;
  for (const char* example :
       {"o1-wiped-static-voter", "o7-wrong-voter-removed", "q2-no-pre-vote"}) {
    SCOPED_TRACE(example);
    const std::string file = SourcePath(std::string("examples/quorum/") + example + ".yaml");
    EXPECT_EQ(scratch.Replicheck("check " + file + " --delays 0 --save-trace t.json").exit_code, 1);
    EXPECT_EQ(scratch.Replicheck("trace replay t.json").exit_code, 0);
    EXPECT_EQ(scratch.Replicheck("check --start-from t.json:2").exit_code, 1);
  }
  EXPECT_EQ(scratch.Replicheck("trace replay " + SourcePath("tests/model/quorum/samples/o1.json"))
                .exit_code,
            0);
}

TEST(Quorum, BadSettingsAreRefusedWithTheirCause) {
  for (const auto& [options, cause] :
       {std::pair{"--kafka-version 3.2", "from Kafka 3.3"},
        {"--kafka-version 3.8 --voter-set dynamic", "needs Kafka 3.9"},
        {"--voter-changes 1", "needs --voter-set dynamic"},
        {"--voter-set dynamic --voters 5 --spare-controllers 1", "room for 5"},
        {"--voters 6", "1 to 5"},
        {"--elections 7", "add up to at most 7"},
        {"--rule prevote=off", "pre_vote"},
        {"--property leader-returns --timeouts soon", "for-cause"},
        {"--replicas 3", "an option of --model kafka"}}) {
    const Finished run = CheckQuorum(options);
    EXPECT_EQ(run.exit_code, 2) << options;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace replicheck::testing
