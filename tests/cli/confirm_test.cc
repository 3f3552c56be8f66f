// What `confirm` does short of running Kafka. `./dev test-cluster` has the rest.

#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace replicheck::testing {
namespace {

// The folder has a trace, an empty broker jar, and a script in place of Java.
class Confirm : public ::testing::Test {
 protected:
  void SetUp() override {
    scratch_.Shell("mkdir -p kafka jdk/bin tmp && touch kafka/kafka_2.13-4.4.0.jar");
    SaveTrace("");
    if (Run("--kafka-home kafka").err.find("without librdkafka") != std::string::npos) GTEST_SKIP();
  }

  void SaveTrace(const std::string& options) {
    ASSERT_EQ(
        scratch_.Replicheck("check --acks 1 --writes 1 --kills 1 --save-trace loss.json " + options)
            .exit_code,
        1);
  }

  void JavaDoes(const std::string& script) {
    scratch_.Write("jdk/bin/java", "#!/bin/sh\n" + script + "\n");
    scratch_.Shell("chmod +x jdk/bin/java");
  }

  Finished Run(const std::string& options) {
    Finished run = scratch_.Shell("JAVA_HOME=jdk TMPDIR=tmp '" + BinaryPath() +
                                  "' confirm loss.json " + options);
    EXPECT_TRUE(std::filesystem::is_empty(scratch_.Path("tmp")));
    return run;
  }

  void ExpectRefusal(const std::string& options, const std::string& words) {
    const Finished run = Run(options);
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, ::testing::HasSubstr(words));
  }

  Scratch scratch_;
};

TEST_F(Confirm, SaysWhatIsMissing) {
  ExpectRefusal("", "--kafka-home DIR is needed");
  ExpectRefusal("--kafka-home absent", "--kafka-home absent: there is no such folder");
  ExpectRefusal("--kafka-home kafka", "needs Java 17");
  ExpectRefusal("--kafka-home kafka --keep-logs kafka", "must be new or empty");
}

TEST_F(Confirm, RefusesOtherRulesUnlessForced) {
  SaveTrace("--kafka-version 0.10");
  ExpectRefusal("--kafka-home kafka", "cannot be staged: the trace was made for ZooKeeper");
  ExpectRefusal("--kafka-home kafka --force", "needs Java 17");
  const auto json = nlohmann::json::parse(Run("--kafka-home kafka --format json").out);
  EXPECT_EQ(json["result"], "cannot-be-staged");
}

TEST_F(Confirm, QuotesANodeThatDies) {
  JavaDoes("echo 'Error: no main class'; echo '\tat somewhere'; exit 1");
  ExpectRefusal("--kafka-home kafka",
                "controller exited with code 1, saying: Error: no main class");
}

TEST_F(Confirm, LeavesNoProcessAfterASignal) {
  // The last of the four nodes to start sends the signal.
  JavaDoes(R"(case "$*" in *StorageTool*) exit;; esac
echo $$ >> pids
[ $(wc -l < pids) -lt 4 ] || kill -TERM $PPID
exec sleep 60)");
  EXPECT_EQ(Run("--kafka-home kafka").exit_code, 3);
  EXPECT_EQ(scratch_.Shell("for p in $(cat pids); do test -d /proc/$p || echo gone; done").out,
            "gone\ngone\ngone\ngone\n");
}

}  // namespace
}  // namespace replicheck::testing
