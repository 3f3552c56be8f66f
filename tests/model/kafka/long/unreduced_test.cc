// Compares the default check with a search that reduces nothing, over random settings with two
// replicas, two writes, fine timing and up to five faults.

#include <gtest/gtest.h>

#include "checker/model_task.h"
#include "properties/kafka/property_spec.h"
#include "tests/model/kafka/random_settings.h"

namespace replicheck::kafka {
namespace {

constexpr int kMostFaults = 5;
// A search that needs more is compared as far as it got, and does not count as a setting.
constexpr std::uint64_t kMemoryBytes = std::uint64_t{24} << 20;

// Without reductions, many faults are in reach only if they are of few kinds.
std::string Settings(unsigned seed) {
  std::mt19937 random(seed);
  const int faults = 1 + static_cast<int>(seed % kMostFaults);
  std::string options = RandomSettings(seed, 2, 2, faults);
  if (faults < 2) return options;
  std::map<std::string, int> counts;
  std::vector<std::string> kinds;
  for (const FaultInfo& fault : kFaults) {
    if (fault.fault <= Fault::kLogHole) counts[fault.option] = 0;
    if (fault.in_any_faults) kinds.emplace_back(fault.option);
  }
  const std::string usual = faults > 3 ? "leader-moves" : kinds[random() % kinds.size()];
  counts[usual] = faults - 1;
  ++counts[kinds[random() % kinds.size()]];
  for (const auto& [kind, count] : counts) absl::StrAppend(&options, " --", kind, " ", count);
  return options;
}

// Returns whether the plain search has settled every property.
bool Compare(const std::string& options, std::map<std::string, int>& tally) {
  const Config config = ConfigOf(options);
  std::vector<KafkaProperty> properties;
  std::string asked;
  for (const PropertySpec& spec : BuiltInProperties()) {
    const std::set<std::string> names = {"replica-consistency", "committed-durability",
                                         "acked-durability"};
    if (!names.contains(spec.info.name)) continue;
    properties.push_back(spec.make(config));
    asked += " --property " + spec.info.name;
  }
  const SearchResult plain =
      Search(*MakeTask(KafkaModel(config), properties), {.memory_bytes = kMemoryBytes}).value();
  const CheckResult checked = testing::Check(options + asked);
  if (!checked.unsound_reductions.empty()) ++tally["settings that were searched again"];
  bool settled = true;
  for (std::size_t i = 0; i < properties.size(); ++i) {
    const Finding& finding = plain.findings[i];
    const PropertyResult& answer = checked.properties[i];
    const int least_faults = answer.trace ? answer.trace->faults : config.max_faults + 1;
    EXPECT_NE(answer.verdict, Verdict::kIncomplete) << options;
    EXPECT_GT(least_faults, finding.clear_up_to_faults) << options << asked;
    if (finding.hit) {
      EXPECT_EQ(least_faults, finding.clear_up_to_faults + 1) << options << asked;
    }
    const bool is_clear = finding.clear_up_to_faults == config.max_faults;
    settled &= finding.hit || is_clear;
    ++tally[finding.hit
                ? absl::StrCat("verdicts violated with ", least_faults, " faults")
                : absl::StrCat("verdicts clear up to ", finding.clear_up_to_faults, " faults")];
  }
  ++tally[absl::StrCat(settled ? "settings" : "unfinished settings", " with ", config.max_faults,
                       " faults")];
  return settled;
}

class Unreduced : public ::testing::TestWithParam<int> {};

constexpr int kParts = 2;

TEST_P(Unreduced, GivesTheDefaultsVerdictsAndLeastFaults) {
  std::map<std::string, int> tally;
  int settled = 0;
  for (int seed = GetParam(); settled < SeedCount(2000) / kParts; seed += kParts) {
    EXPECT_NO_THROW(settled += static_cast<int>(Compare(Settings(seed), tally))) << Settings(seed);
  }
  for (const auto& [what, count] : tally) std::cout << count << " " << what << "\n";
}

INSTANTIATE_TEST_SUITE_P(Parts, Unreduced, ::testing::Range(0, kParts));

}  // namespace
}  // namespace replicheck::kafka
