// A search that prunes nothing is the oracle for all reductions together.

#include <gtest/gtest.h>

#include "tests/model/kafka/outlines.h"
#include "tests/model/kafka/random_settings.h"

namespace replicheck::kafka {
namespace {

void ExpectSameOutlines(const std::string& options) {
  SCOPED_TRACE(options);
  const Config config = ConfigOf(options);
  const Reached all = Reach(KafkaModel(config));
  const Reached kept = Reach(KafkaModel(config, ForTraces(AllReductions())));
  EXPECT_THAT(Missing(all.outlines, kept.outlines), ::testing::IsEmpty());
  EXPECT_THAT(Missing(kept.outlines, all.outlines), ::testing::IsEmpty());
  EXPECT_TRUE(all.complete);
  EXPECT_LT(kept.states, all.states);
  ExpectProofCovers(config, AllForCountedWrites(), all.outlines);
  ExpectProofCovers(config, AllButSettledStates(), all.outlines);
}

// With fine timing, a search that prunes nothing has room for only one fault.
TEST(Oracle, ReductionsKeepEveryOutlineWithThreeReplicas) {
  for (const char* cluster :
       {// With all races and every kind of fault, the search would not fit in 8 GiB.
        ("4.4 --min-isr 2 --kills 0 --power-losses 0 --clean-restarts 0 --leader-moves 0 "
         "--disk-wipes 1"),
        "4.4 --min-isr 2 --suspected-races off",
        "4.4 --acks 1 --unclean-election true --suspected-races off",
        // Here a fetch's answer can be late. With every kind of fault and race L it would not fit.
        ("3.6 --min-isr 2 --first-offset 1 --power-losses 0 --disk-wipes 0 --clean-restarts 0 "
         "--isolations 0 --rule unregistered_fetch=off"),
        // Without lost logs fewer outlines are reached, so a wrong one cannot hide among them.
        "2.8 --acks all --min-isr 2 --power-losses 0 --disk-wipes 0", "2.8 --acks all --min-isr 2",
        "2.6 --acks all --min-isr 2 --kills 0 --power-losses 0", "0.11 --acks all --min-isr 2"}) {
    ExpectSameOutlines(absl::StrCat(
        "--fine-timing off --replicas 3 --writes 1 --faults 2 --kafka-version ", cluster));
  }
  ExpectSameOutlines("--kafka-version 4.4 --min-isr 2 --writes 1 --faults 1");
  for (int seed = 0; seed < SeedCount(0); ++seed) ExpectSameOutlines(RandomSettings(seed, 3, 1, 1));
}

// Here an answer can be rewritten, and `unchanged-answers` leaves that out.
TEST(Oracle, RewrittenAnswersDoNoHarmWithThreeRecords) {
  ExpectSameOutlines(
      "--kafka-version 3.9.0 --min-isr 2 --writes 3 --leader-moves 1 --fine-timing off");
}

TEST(Oracle, ReductionsKeepEveryOutlineWithAHoleInALog) {
  ExpectSameOutlines("--replicas 2 --min-isr 2 --writes 2 --log-holes 1 --leader-moves 1");
}

}  // namespace
}  // namespace replicheck::kafka
