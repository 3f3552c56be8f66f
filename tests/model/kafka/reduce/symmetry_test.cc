#include "model/kafka/reduce/symmetry.h"

#include <gtest/gtest.h>

#include "model/kafka/reduce/read_versions.h"
#include "tests/model/kafka/random_settings.h"
#include "tests/support/reference_search.h"

namespace replicheck::kafka {
namespace {

Renaming RandomRenaming(int replicas, std::mt19937& random) {
  Renaming renaming{.node = {0, 1, 2, 3, 4, 5}};
  std::shuffle(renaming.node.begin(), renaming.node.begin() + replicas, random);
  for (std::size_t set = 0; set < renaming.set.size(); ++set) {
    for (int node = 0; node < kMaxSymmetricNodes; ++node) {
      renaming.set[set] |= (set >> node & 1) << renaming.node[node];
    }
  }
  return renaming;
}

// Each successor's kind of step and bytes. Versions that nobody will read are not renamed, so they
// are cleared.
template <class Change>
std::multiset<std::string> Futures(const KafkaModel& model, const State& state, Change change) {
  std::multiset<std::string> futures;
  for (const auto& step : SuccessorsOf(model, state)) {
    State next = change(step.state);
    ForgetReadVersions(model.config(), next);
    futures.insert(InfoOf(step.action.kind).name + testing::BytesOf(next));
  }
  return futures;
}

TEST(Symmetry, RenamingCommutesWithStepping) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  ForEachRandomStep(100, [&](const KafkaModel& model, const State& state, const Action&, auto&) {
    const Renaming renaming = RandomRenaming(model.config().replicas, random);
    const auto rename = [&](const State& old) { return Renamed(model.config(), old, renaming); };
    ASSERT_TRUE(Futures(model, state, rename) == Futures(model, rename(state), std::identity()));
  });
}

TEST(Symmetry, KeepsExactlyOneStateOfEachClass) {
  for (const char* settings :
       {"--kafka-version 0.10 --kills 1", "--kafka-version 4.1 --min-isr 2 --faults 1"}) {
    const Config config = ConfigOf(std::string("--writes 1 ") + settings);
    Reductions wanted = ReductionsWithoutSwitch();
    const std::vector<State> all = testing::ReferenceSearch(KafkaModel(config, wanted)).states;
    wanted.symmetry = true;
    const KafkaModel symmetric(config, wanted);
    std::set<std::string> classes;
    for (State state : all) {
      symmetric.Reduce(state);
      classes.insert(testing::BytesOf(state));
    }
    EXPECT_EQ(testing::ReferenceSearch(symmetric).states.size(), classes.size());
    EXPECT_LT(classes.size(), all.size() * 0.55);  // The two first followers are interchangeable.
  }
}

}  // namespace
}  // namespace replicheck::kafka
