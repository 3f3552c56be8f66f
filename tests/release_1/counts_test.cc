#include <gtest/gtest.h>

#include "absl/strings/str_join.h"
#include "tests/support/checks.h"

namespace replicheck::testing {
namespace {

// The fingerprints in the table are left aside, since they cover the model's revision.
TEST(Release1, HasTheSameSlowTableOfCountsWithTheRulesOfItsRevision) {
  const auto rows = TableRows("release_1/samples/counts.tsv");
  ASSERT_EQ(rows.size(), 68);
  for (const std::vector<std::string>& row : rows) {
    Options options = OptionsOfWords(row.back());
    if (!options.Has("model")) options.Add("model-revision", "1");
    const CheckResult result = Check(options, "", options.Has("full"));
    const std::vector<std::string> found = {
        absl::StrCat(result.states),          absl::StrCat(result.transitions),
        absl::StrCat(result.depth),           row[3],
        absl::StrJoin(Verdicts(result), ","), row.back()};
    EXPECT_EQ(found, row);
  }
}

}  // namespace
}  // namespace replicheck::testing
