#include "model/kafka/reduce/features.h"

#include <gmock/gmock.h>

#include "tests/model/kafka/random_settings.h"

namespace replicheck::kafka {
namespace {

TEST(Features, EveryRuleAndFaultHasBeenArguedFor) {
  for (const RuleInfo& rule : RuleTable())
    EXPECT_TRUE(ArguedFeatures().contains(rule.name)) << rule.name;
  for (const FaultInfo& info : kFaults)
    EXPECT_TRUE(ArguedFeatures().contains(info.option)) << info.option;
}

TEST(Features, WithNoReductionTheModelIsTheProtocolItself) {
  ForEachRandomStep(60, [](const KafkaModel& model, const State& state, const Action&, auto&) {
    KafkaSteps plain;
    plain.Reset(state);
    AddSteps(model.config(), state, Scope{}, plain);
    const auto same = [&](auto step, const auto& plain_step) {
      model.Reduce(step.state);
      return step.action == plain_step.action && SameBytes(step.state, plain_step.state);
    };
    ASSERT_TRUE(std::ranges::equal(SuccessorsOf(model, state), plain.all(), same));
  });
}

TEST(Features, EveryRuleFaultAndSettingThatIsInUseIsOne) {
  const Config config = ConfigOf("--kafka-version 4.0 --rule elr=on --kills 1 --late-messages off");
  const Features names = FeaturesOf(config);
  for (const RuleInfo& rule : RuleTable()) {
    EXPECT_EQ(names.contains(rule.name), config.rules.*rule.field) << rule.name;
  }
  for (const FaultInfo& info : kFaults) {
    EXPECT_EQ(names.contains(info.option), info.fault == Fault::kKill) << info.option;
  }
  EXPECT_THAT(names, ::testing::IsSupersetOf({"late-messages", "min-isr"}));
}

TEST(Features, EveryReductionHasARow) {
  EXPECT_EQ(ReductionTable().size(), sizeof(Reductions));
  EXPECT_THAT((std::bit_cast<std::array<bool, sizeof(Reductions)>>(AllReductions())),
              ::testing::Each(true));
}

}  // namespace
}  // namespace replicheck::kafka
