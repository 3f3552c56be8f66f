#include <gmock/gmock.h>

#include "model/kafka/kafka_model.h"
#include "model/kafka/settings.h"
#include "tests/support/checks.h"
#include "tests/support/reference_search.h"

namespace replicheck::kafka {
namespace {

using testing::BytesOf;
using testing::OptionsOfWords;

// What can be seen from outside, in every state that can be reached.
std::set<std::string> Reachable(const Config& config, bool with_leaders_views) {
  Reductions reductions = ReductionsWithoutSwitch();
  reductions.dead_fields = true;
  std::set<std::string> seen;
  for (const State& state : testing::ReferenceSearch(KafkaModel(config, reductions)).states) {
    const Controller& controller = state.controller;
    std::string view = absl::StrCat(
        controller.leader, BytesOf(controller.isr), BytesOf(controller.elr), controller.epoch,
        BytesOf(state.committed), BytesOf(state.acknowledged), BytesOf(state.consumer.processed),
        state.latest_reported, BytesOf(state.faults), BytesOf(state.record_messages));
    for (const BrokerId id : config.brokers()) {
      const Broker& broker = state.broker(id);
      absl::StrAppend(&view, BytesOf(broker.log), BytesOf(broker.cache), BytesOf(broker.hw),
                      BytesOf(broker.role), broker.epoch);
      if (with_leaders_views)
        absl::StrAppend(&view, BytesOf(broker.maximal_isr()), BytesOf(broker.positions));
    }
    seen.insert(view);
  }
  return seen;
}

TEST(Rules, EachAloneChangesWhatCanBeReached) {
  const std::map<std::string, std::string> settings = {
      {"unclean_option", "0.10 --isolations 2"},
      {"min_isr", "0.10 --min-isr 2 --isolations 1"},
      {"validate_fetch_offset", "0.11 --writes 2 --leader-moves 1 --power-losses 1"},
      {"halt_on_truncation", "0.10 --disk-wipes 1"},
      {"skip_same_leader", "0.11 --isolations 1"},
      {"reconcile_missed_epoch", "2.0.1 --leader-moves 2"},
      {"epoch_truncation", "0.11 --kills 1"},
      {"cut_to_current_hw", "0.10 --kills 1"},
      {"always_keep_last_isr", "1.1 --unclean-election true --kills 2"},
      {"epoch_pair_truncation", "2.0.0 --writes 3 --first-offset 1 --leader-moves 2"},
      {"expand_needs_epoch_start", "2.1 --replicas 3 --isolations 1"},
      {"epoch_on_election", "2.1 --leader-moves 1"},
      {"fetch_fencing", "2.1 --leader-moves 2"},
      {"keep_caught_up_follower", "2.1 --isolations 1"},
      {"drop_stale_epoch_answer", "2.1.1 --writes 2 --leader-moves 3"},
      {"bounce_detection", "2.2 --kills 1"},
      {"monotonic_list_offsets", "2.2 --writes 2 --replicas 3 --leader-moves 1"},
      {"consumer_validation", "2.3 --writes 3 --power-losses 1 --replicas 1"},
      {"trim_empty_epoch", "2.6.1 --leader-moves 3"},
      {"async_isr", "2.7 --isolations 1"},
      {"truncate_in_fetch", "2.8 --leader-moves 1"},
      {"ignore_diverged_fetch", "2.8.1 --writes 2 --leader-moves 1"},
      {"isr_eligibility", "3.3 --kills 1"},
      {"truncate_before_hw", "3.4.1 --writes 2 --isolations 1"},
      {"isr_broker_epoch", "3.5 --isolations 1 --disk-wipes 1 --rule shrink_on_reregistration=on"},
      {"no_bump_on_shrink", "3.6 --kills 1"},
      {"fetch_broker_epoch",
       "3.7 --disk-wipes 1 --rule shrink_on_reregistration=on --rule unregistered_fetch=off"},
      {"strict_min_isr", "3.7 --acks 1 --min-isr 2 --kills 1"},
      {"cap_min_isr", "3.7 --min-isr 3 --faults 0"},
      {"kraft_unclean_config", "3.9 --unclean-election true --isolations 2"},
      {"drop_stale_fetch_answer", "3.9 --writes 2 --leader-moves 2"},
      {"shrink_on_reregistration", "4.0 --kills 1"},
      {"elr", "4.1 --min-isr 2 --kills 1"},
      {"unclean_restart_detection", "4.1 --min-isr 2 --kills 1"},
      {"last_known_leader", "4.1 --replicas 1 --kills 1"},
      {"last_known_leader_unfenced", "4.1 --min-isr 2 --kills 2"},
      {"keep_positions_on_skipped_epoch", "4.1 --leader-moves 2"},
      {"metadata_clears_pending_isr", "4.1 --isolations 1"},
      {"late_fetch_while_fenced",
       "4.1 --min-isr 2 --disk-wipes 1 --isolations 1 --rule unregistered_fetch=off"},
      {"flush_after_append", "4.1 --flush-every-write true --power-losses 1"},
      {"any_first_sequence", "4.1 --writes 2 --retries 1 --faults 0"},
      {"assignment_empties_elr", "4.2 --min-isr 2 --clean-restarts 1 --disk-wipes 1"},
      {"unregistered_fetch", "4.1 --kills 1"}};
  // The other rules need larger bounds, or change only what must happen. Each decides a verdict
  // here.
  const std::string verdicts =
      ReadBytes(testing::SourcePath("tests/model/kafka/gaps.tsv")).value() +
      ReadBytes(testing::SourcePath("tests/model/kafka/operations.tsv")).value();
  // Within these small bounds, they change only what a leader believes.
  const std::set<std::string> inward = {"isr_eligibility", "fetch_broker_epoch",
                                        "keep_positions_on_skipped_epoch",
                                        "metadata_clears_pending_isr"};
  for (const RuleInfo& rule : RuleTable()) {
    if (!settings.contains(rule.name)) {
      EXPECT_THAT(verdicts, ::testing::HasSubstr("--rule " + rule.name + "="));
      continue;
    }
    std::vector<std::set<std::string>> reachable;
    for (const char* state : {"=on", "=off"}) {
      auto config =
          ReadConfig(OptionsOfWords("--replicas 2 --writes 1 --acks all --unclean-election false "
                                    "--retries 0 --kafka-version " +
                                    settings.at(rule.name) + " --rule " + rule.name + state));
      ASSERT_TRUE(config.ok()) << config.status();
      config->clients.offset_watcher = rule.field == &Rules::monotonic_list_offsets;
      config->clients.application = rule.field == &Rules::consumer_validation;
      config->clients.retrying_producer = rule.field == &Rules::any_first_sequence;
      reachable.push_back(Reachable(*config, inward.contains(rule.name)));
    }
    EXPECT_TRUE(reachable[0] != reachable[1]) << rule.name;
  }
}

TEST(Rules, EveryReleaseHasASetThatWorks) {
  for (const Version& release : Releases()) {
    for (const Metadata mode : {Metadata::kZooKeeper, Metadata::kKraft}) {
      EXPECT_TRUE(!Supports(release, mode) || ResolveRules(release, mode, true).ok())
          << release.Name();
    }
  }
}

TEST(Rules, PartsGoOffWithTheirWhole) {
  const Rules rules = ReadConfig(OptionsOfWords("--kafka-version 4.1 --rule elr=off"))->rules;
  EXPECT_FALSE(rules.last_known_leader || rules.unclean_restart_detection);
  EXPECT_TRUE(
      ReadConfig(OptionsOfWords("--kafka-version 4.0 --rule elr=on"))->rules.last_known_leader);
}

TEST(Versions, AMissingPatchNumberMeansTheLast) {
  for (const auto& [text, release] : std::map<std::string, std::string>{{"0.10", "0.10.2.2"},
                                                                        {"0.10.1", "0.10.1.1"},
                                                                        {"0.11.0", "0.11.0.3"},
                                                                        {"2.8.0", "2.8.0"},
                                                                        {"3.1", "3.1.2"}}) {
    EXPECT_EQ(ReleasesMatching(text)->back().Name(), release);
  }
  for (const char* unknown : {"", "4", "0.1", "0.9", "2.9", "3.10", "4.1.99", "2.8.", "v4.1"}) {
    EXPECT_FALSE(ReleasesMatching(unknown).ok()) << unknown;
  }
}

}  // namespace
}  // namespace replicheck::kafka
