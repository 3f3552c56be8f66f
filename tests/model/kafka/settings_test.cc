#include "model/kafka/settings.h"

#include <gtest/gtest.h>

#include "tests/model/kafka/random_settings.h"

namespace replicheck::kafka {
namespace {

TEST(Settings, WhatIsWrittenReadsBackAsTheSameConfig) {
  for (int seed = 0; seed < 300; ++seed) {
    const std::string options = absl::StrCat(
        RandomSettings(seed, 1 + seed % 5, seed % 7, seed % 4), " --retries ", seed % 3,
        " --max-in-flight ", 1 + seed % 5, " --late-messages ", seed % 2 == 0 ? "on" : "off",
        " --skip-duplicates ", seed % 3 == 0 ? "on" : "off");
    const Config config = ConfigOf(options);
    Config with_clients = config;
    with_clients.clients = {true, true, true, true};
    for (const Options& given : {Options{}, testing::OptionsOfWords(options)}) {
      const auto again = ReadConfig(OptionsOf(SettingsOf(with_clients, given), ""));
      ASSERT_TRUE(again.ok()) << options << ": " << again.status();
      EXPECT_TRUE(*again == config) << options;
    }
  }
}

}  // namespace
}  // namespace replicheck::kafka
