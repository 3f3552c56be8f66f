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

// A setting that is in effect but not listed would be missing from traces, and would be no feature.
TEST(Settings, EveryValueThatChangesTheConfigIsListed) {
  const auto listed = [](Config config) {
    config.clients = {true, true, true, true};
    return SettingsOf(config);
  };
  const Config usual = ConfigOf("");
  for (const OptionSpec& spec : ConfigOptions()) {
    int changes = 0;
    for (const char* value : {"0", "1", "2", "3", "on", "off", "3.9", "elr=off", "zookeeper"}) {
      const char* release = spec.name == "metadata" ? "--kafka-version 3.9 " : "";
      const auto config =
          ReadConfig(testing::OptionsOfWords(absl::StrCat(release, "--", spec.name, " ", value)));
      if (!config.ok() || *config == usual) continue;
      ++changes;
      EXPECT_TRUE(ReadConfig(OptionsOf(listed(*config), "")).value() == *config)
          << spec.name << " " << value;
    }
    EXPECT_GT(changes, 0) << "add a value of --" << spec.name << " to this test";
  }
}

}  // namespace
}  // namespace replicheck::kafka
