#include "model/kafka/settings.h"

#include <gtest/gtest.h>

#include "tests/model/kafka/random_settings.h"

namespace replicheck::kafka {
namespace {

TEST(Settings, WhatIsWrittenReadsBackAsTheSameConfig) {
  for (int seed = 0; seed < 300; ++seed) {
    const std::string options = absl::StrCat(
        seed % 2 == 0 ? RandomSettings(seed, 1 + seed % 5, seed % 7, seed % 4)
                      : RandomOperations(seed, 2 + seed % 3, seed % 7, seed % 4),
        " --retries ", seed % 3, " --max-in-flight ", 1 + seed % 5, " --late-messages ",
        seed % 2 == 0 ? "on" : "off", " --skip-duplicates ", seed % 3 == 0 ? "on" : "off");
    const Config config = ConfigOf(options);
    Config with_clients = config;
    with_clients.clients = {true, true, true, true};
    for (const Options& given : {Options{}, testing::OptionsOfWords(options)}) {
      const auto again = ReadConfig(OptionsOf(SettingsOf(with_clients, given), ""));
      ASSERT_TRUE(again.ok()) << options << ": " << again.status();
      // Only the user's own words say how a rule is overridden in the later stages of an upgrade.
      if (config.operations.changes_rules() && !given.Has("rule") &&
          options.find("--rule") != std::string::npos)
        continue;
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
  std::map<std::string, std::string> needs = {{"metadata", "--kafka-version 3.9"},
                                              {"upgrade-to", "--kafka-version 3.9"},
                                              {"protocol-version", "--kafka-version 2.8"},
                                              {"message-format", "--kafka-version 2.8"},
                                              {"spare-brokers", "--reassignments 1"}};
  for (const OptionSpec& spec : ConfigOptions()) {
    int changes = 0;
    for (const char* value :
         {"0", "1", "2", "3", "on", "off", "3.9", "2.8", "4.4", "elr=off", "zookeeper"}) {
      const auto config = ReadConfig(
          testing::OptionsOfWords(absl::StrCat(needs[spec.name], " --", spec.name, " ", value)));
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
