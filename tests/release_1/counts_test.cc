#include <gtest/gtest.h>

#include "absl/strings/str_join.h"
#include "program/plan_identity.h"
#include "tests/support/checks.h"

namespace replicheck::testing {
namespace {

TEST(Release1, HasTheSameLargeTableOfCountsAndFingerprints) {
  const auto rows = TableRows("release_1/samples/counts.tsv");
  ASSERT_EQ(rows.size(), 68);
  for (const std::vector<std::string>& row : rows) {
    const Options options = OptionsOfWords(row.back());
    const auto plan = PlanOf({KafkaFamily(), AtomicFamily()}, options, Purpose::kExhaustive);
    ASSERT_TRUE(plan.ok()) << plan.status();
    const CheckResult result = Check(options, "", options.Has("full"));
    const std::vector<std::string> found = {
        absl::StrCat(result.states),          absl::StrCat(result.transitions),
        absl::StrCat(result.depth),           absl::StrCat(FingerprintOf(*plan)),
        absl::StrJoin(Verdicts(result), ","), row.back()};
    EXPECT_EQ(found, row);
  }
}

}  // namespace
}  // namespace replicheck::testing
