#include "program/checkpoint/checkpoint.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "program/run_check.h"
#include "tests/program/plans.h"
#include "tests/support/process.h"

namespace replicheck::testing {
namespace {

using ::testing::HasSubstr;

class Checkpoints : public ::testing::Test {
 protected:
  absl::StatusOr<std::unique_ptr<Checkpoint>> Open(const Plan& plan) {
    return Checkpoint::Open(plan, false,
                            {.folder = scratch_.Path("saved"),
                             .warn = [this](const std::string& text) { warnings_ += text; }});
  }

  CheckResult Check(const Plan& plan, const SearchOptions& options = {}) {
    return RunCheck(plan, options, Open(plan).value().get()).value();
  }

  // Each run gets a signal after a few ranges, and has another number of shards and threads.
  void ExpectSameAfterManyStops(const Plan& plan, int most_ranges) {
    const CheckResult expected = RunCheck(plan, {}).value();
    std::mt19937 random(1);
    for (int runs = 1;; ++runs) {
      ASSERT_LT(runs, 1000);
      std::atomic<bool> signal = false;
      int ranges = 1 + static_cast<int>(random() % most_ranges);
      const CheckResult result =
          Check(plan, {.threads = random() % 3 == 0 ? 5 : 1,
                       .interrupted = &signal,
                       .on_progress = [&](const Progress&) { signal = --ranges <= 0; }});
      for (std::size_t i = 0; i < result.properties.size(); ++i) {
        // Whatever a stopped run says is final.
        if (result.properties[i].verdict == Verdict::kIncomplete) continue;
        ASSERT_EQ(result.properties[i].verdict, expected.properties[i].verdict);
        ASSERT_TRUE(result.properties[i].trace == expected.properties[i].trace);
      }
      if (!result.stopped_by.empty()) continue;
      EXPECT_GT(runs, 5);
      EXPECT_EQ(CountsAndTraces(result), CountsAndTraces(expected));
      return;
    }
  }

  const Scratch scratch_;
  std::string warnings_;
};

TEST_F(Checkpoints, StopsWithinLevelsChangeNothing) {
  ExpectSameAfterManyStops(AtomicPlan("hw"), 12);
}

TEST_F(Checkpoints, StopsAcrossTasksBudgetsAndLivenessChangeNothing) {
  ExpectSameAfterManyStops(KafkaPlan({"replicas-converge", "eventual-delivery"}), 120);
}

// One property is violated and the other holds, so the search goes through every stage.
TEST_F(Checkpoints, StopsAcrossProofsAndTracesChangeNothing) {
  ExpectSameAfterManyStops(PlanWith({{"replicas", "2"},
                                     {"writes", "1"},
                                     {"min-isr", "2"},
                                     {"suspected-races", "off"},
                                     {"faults", "unlimited"},
                                     {"property", "acked-durability"},
                                     {"property", "log-matching"}}),
                           150);
}

TEST_F(Checkpoints, RunningOutOfMemoryAgainAndAgainLosesNoState) {
  const Plan plan = AtomicPlan("kip320");
  int stops = 0;
  for (std::uint64_t kib = 0;; kib += 256) {
    const CheckResult result = Check(plan, {.threads = 2, .memory_bytes = kib << 10});
    if (result.stopped_by.empty()) {
      EXPECT_EQ(CountsAndTraces(result), CountsAndTraces(RunCheck(plan, {}).value()));
      break;
    }
    EXPECT_EQ(result.verdict(), Verdict::kIncomplete);
    ++stops;
  }
  EXPECT_GT(stops, 2);
}

TEST_F(Checkpoints, APassDoesNotOutliveAChangeToTheModel) {
  Plan plan = AtomicPlan("kip320");
  ASSERT_EQ(Check(plan).verdict(), Verdict::kHolds);
  // The same settings and revision, with other steps.
  plan.tasks = AtomicPlan("kip279").tasks;
  EXPECT_EQ(Check(plan).verdict(), Verdict::kViolated);
  EXPECT_THAT(warnings_, HasSubstr("no longer prove anything"));
}

TEST_F(Checkpoints, AnOlderRevisionStartsAfreshAndANewerOneIsKept) {
  Plan plan = AtomicPlan("hw");
  Check(plan);
  ++plan.revision;
  EXPECT_EQ(Open(plan).value()->ArchiveOf(0)->position(), nullptr);
  EXPECT_THAT(warnings_, HasSubstr("older revision"));
  --plan.revision;
  EXPECT_THAT(std::string(Open(plan).status().message()), HasSubstr("newer revision"));
}

TEST_F(Checkpoints, TheSampleOfFormatOneReadsInFull) {
  std::filesystem::copy(SourcePath("tests/program/samples/checkpoint-1"), scratch_.Path("saved"));
  const auto folder = CheckpointFolder::Open(scratch_.Path("saved")).value();
  const Manifest manifest = folder->ReadManifest().value().value_or(Manifest{});
  EXPECT_THAT(manifest.identity, ::testing::Contains(Setting{"truncation", "hw"}));
  const SavedTask task = manifest.tasks.at(0).value_or(SavedTask{});
  std::uint64_t states = 0;
  for (const StatesFile& file : {task.levels, task.frontier}) {
    for (std::size_t section = 0; section < file.sections.size(); ++section) {
      const absl::Status read = folder->Read(file, section, [&](std::string_view records) {
        states += records.size() / file.key_bytes;
        return true;
      });
      EXPECT_TRUE(read.ok()) << read;
    }
  }
  EXPECT_EQ(states, 59);
  EXPECT_EQ(states, task.position.result.states);
}

Plan PlanOfKafkaSamples() {
  return PlanWith({{"replicas", "2"},
                   {"writes", "1"},
                   {"min-isr", "2"},
                   {"suspected-races", "off"},
                   {"faults", "unlimited"},
                   {"at-once", "1"}});
}

// Its search had an unsound reduction, and no fine timing.
TEST_F(Checkpoints, TheSampleOfFormatTwoSaysWhyItStartsAfresh) {
  std::filesystem::copy(SourcePath("tests/program/samples/checkpoint-2"), scratch_.Path("saved"));
  const Plan plan = PlanOfKafkaSamples();
  EXPECT_EQ(CountsAndTraces(Check(plan)), CountsAndTraces(RunCheck(plan, {}).value()));
  EXPECT_THAT(warnings_, HasSubstr("has been corrected since"));
}

TEST_F(Checkpoints, TheSampleOfFormatThreeResumesInItsProof) {
  std::filesystem::copy(SourcePath("tests/program/samples/checkpoint-3"), scratch_.Path("saved"));
  const Plan plan = PlanOfKafkaSamples();
  const Stage stage = [&] {
    const auto checkpoint = Open(plan).value();
    const auto archive = checkpoint->ArchiveOf(0);
    return archive->position() == nullptr ? Stage::kTracing : archive->position()->stage;
  }();
  EXPECT_EQ(stage, Stage::kProvingWiderUnlimited);
  EXPECT_EQ(CountsAndTraces(Check(plan)), CountsAndTraces(RunCheck(plan, {}).value()));
  EXPECT_EQ(warnings_, "");
}

TEST(Manifests, KeepAnyTextAndEveryField) {
  SearchPosition position{.fault_budget = 2, .frontier_hits = {{63, {~std::uint64_t{0}, 0}}}};
  const Fairness fair{Fairness::kStrong, 200};
  position.result.findings = {{true, Path{1, {{256}, {512}}, 0, {fair}}, 0},
                              {.suspected_within = 3}};
  position.stage = Stage::kProving;
  const Manifest written{.identity = {{"invariant", "a: \"b\"\n\xff\\ "}, {"full", ""}},
                         .tasks = {std::nullopt, SavedTask{position}}};
  const Manifest read = ParseManifest(ManifestText(written), "file").value();
  EXPECT_EQ(read.identity, written.identity);
  EXPECT_EQ(ManifestText(read), ManifestText(written));
  const SearchPosition again = read.tasks.at(1).value_or(SavedTask{}).position;
  EXPECT_EQ(again.frontier_hits, position.frontier_hits);
  EXPECT_EQ(again.stage, Stage::kProving);
  EXPECT_EQ(again.result.findings.at(1).suspected_within, 3);
  const Path path = again.result.findings.at(0).path.value_or(Path{});
  EXPECT_EQ(path.loop_start, 0);
  EXPECT_EQ(path.loop_fairness.at(0).strength, fair.strength);
  EXPECT_EQ(path.loop_fairness.at(0).group, fair.group);
}

}  // namespace
}  // namespace replicheck::testing
