#include <gtest/gtest.h>

#include "tests/support/process.h"

namespace replicheck::testing {
namespace {

TEST(Usage, HelpSucceedsAndAnUnknownCommandIsBadUsage) {
  const Scratch scratch;
  EXPECT_EQ(scratch.Replicheck("--help").exit_code, 0);
  EXPECT_EQ(scratch.Replicheck("no-such-command").exit_code, 2);
}

}  // namespace
}  // namespace replicheck::testing
