// Runs made by hand, against replay.

#include <gmock/gmock.h>

#include <random>

#include "program/explore/session.h"
#include "tests/program/plans.h"

namespace replicheck::testing {
namespace {

std::optional<std::string> FlawOnReplay(const Models& models, const Trace& trace) {
  return PlanOf(models, OptionsOfTrace(trace, ""), Purpose::kSingleRuns)
      .value()
      .tasks.front()
      ->Refute(trace);
}

// The runs go on after a violation, where no search ever has to explain one.
TEST(RunsByHand, EveryRunAndEveryClaimAboutItReplays) {
  const Models models = {KafkaFamily(), AtomicFamily()};
  for (const std::vector<Setting>& settings : std::vector<std::vector<Setting>>{
           {{"kafka-version", "0.10"}, {"acks", "1"}, {"replicas", "2"}, {"faults", "3"}},
           {{"acks", "1"}, {"replicas", "2"}, {"kills", "unlimited"}, {"stay-down", "1"}},
           {{"model", "atomic"}}}) {
    const explore::Session session =
        explore::Session::Open(models, OptionsOf(settings, "")).value();
    std::mt19937 random(1);
    int claims = 0;
    for (int runs = 0; runs < 30; ++runs) {
      ASSERT_TRUE(session.run().StartIn(random() % session.now().first_states.size()).ok());
      while (session.run().length() < 25 && !session.now().next.empty()) {
        ASSERT_TRUE(session.run().Take(random() % session.now().next.size()).ok());
        for (const Trace& claim : session.now().evidence) {
          EXPECT_EQ(FlawOnReplay(models, claim), std::nullopt);
          ++claims;
        }
      }
      EXPECT_EQ(FlawOnReplay(models, session.now().run), std::nullopt);
    }
    EXPECT_TRUE(claims > 0 || settings.size() == 1) << settings.front().name;
  }
}

}  // namespace
}  // namespace replicheck::testing
