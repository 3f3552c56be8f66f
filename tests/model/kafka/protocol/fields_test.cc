#include <gtest/gtest.h>

#include "model/kafka/reduce/read_versions.h"
#include "model/kafka/reduce/symmetry.h"
#include "tests/model/kafka/field_list.h"
#include "tests/model/kafka/random_settings.h"

namespace replicheck::kafka {
namespace {

using StateBytes = std::array<unsigned char, sizeof(State)>;

StateBytes TimesVisited(const std::vector<FieldPlace>& fields) {
  StateBytes times{};
  for (const FieldPlace& field : fields) {
    for (std::size_t i = 0; i < field.size; ++i) ++times.at(field.start + i);
  }
  return times;
}

TEST(Fields, TheVisitorCoversEachByteButPaddingOnce) {
  StateBytes ones;
  ones.fill(1);
  auto expected = std::bit_cast<State>(ones);
  expected.record_epochs[kNoRecord] = {};
  expected.padding = {};
  EXPECT_EQ(TimesVisited(AllFields()), std::bit_cast<StateBytes>(expected));
}

TEST(Fields, NoBrokerIsNamedInTheBytesThatSymmetryHashes) {
  int naming = 0;
  for (const FieldPlace& field : AllFields()) {
    if (!field.names_a_broker || field.start >= sizeof(State::brokers)) continue;
    EXPECT_GE(field.start % sizeof(Broker), kNamelessBrokerBytes) << field.name;
    ++naming;
  }
  EXPECT_GT(naming, 0);
}

// Otherwise renaming and ranking would miss a value.
TEST(Fields, WhatAVisitorMaySkipIsZero) {
  ForEachRandomStep(150, [](const KafkaModel& model, const State&, const Action&, State state) {
    ForgetReadVersions(model.config(), state);
    const StateBytes times = TimesVisited(FieldsOf<VisitsFieldsInUse>(model.config(), {}, state));
    const auto bytes = std::bit_cast<StateBytes>(state);
    for (std::size_t i = 0; i < bytes.size(); ++i) ASSERT_TRUE(times[i] == 1 || bytes[i] == 0) << i;
  });
}

}  // namespace
}  // namespace replicheck::kafka
