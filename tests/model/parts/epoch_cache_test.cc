#include "model/parts/epoch_cache.h"

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"

namespace replicheck {
namespace {

TEST(EpochCache, AnswersAsLeaderEpochFileCacheDoes) {
  EpochCache cache;
  cache.Assign(Epoch{1}, 0, true);
  cache.Assign(Epoch{2}, 2, true);
  cache.Assign(Epoch{3}, 2, true);  // Evicts epoch 2, which has no records.
  const auto end = [&](std::uint8_t epoch, bool answers_older) {
    const std::optional<EpochEnd> answer = cache.EndOf(Epoch{epoch}, 5, answers_older);
    return answer ? absl::StrCat(answer->epoch, "@", answer->offset) : "undefined";
  };
  EXPECT_EQ(end(3, true), "3@5");
  EXPECT_EQ(end(2, true), "1@2");
  EXPECT_EQ(end(0, true), "0@0");
  EXPECT_EQ(end(0, false), "undefined");
  EXPECT_EQ(end(4, true), "undefined");
  cache.Assign(Epoch{2}, 4, false);
  EXPECT_EQ(cache.Latest(), 3);
}

}  // namespace
}  // namespace replicheck
