#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/support/process.h"
#include "text/files.h"

namespace replicheck::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

std::string Sample(const std::string& name) {
  return SourcePath("tests/release_1/samples/" + name);
}

// Later releases may add fields, and time, memory and notes are not results.
void ExpectKept(const json& released, const json& now, const std::string& path) {
  if (released.is_object()) {
    for (const auto& [key, value] : released.items()) {
      if (key == "seconds" || key == "peak_memory_bytes" || key == "notes") continue;
      ASSERT_TRUE(now.contains(key)) << path << "." << key;
      ExpectKept(value, now.at(key), std::string(path).append(".").append(key));
    }
  } else if (released.is_array()) {
    ASSERT_EQ(now.size(), released.size()) << path;
    for (std::size_t i = 0; i < released.size(); ++i) ExpectKept(released[i], now[i], path + "[]");
  } else {
    EXPECT_EQ(now, released) << path;
  }
}

class Release1Files : public ::testing::Test {
 protected:
  Release1Files() {
    for (const char* folder : {"files", "checkpoints"}) {
      std::filesystem::copy(Sample(folder), scratch_.Path(""),
                            std::filesystem::copy_options::recursive);
    }
  }

  // Returns what the command printed.
  std::string ExpectOutput(const std::string& command, const std::string& expected) const {
    const Finished run = scratch_.Replicheck(command + " --format json");
    EXPECT_LE(run.exit_code, 1) << command << ": " << run.err;
    ExpectKept(json::parse(ReadBytes(Sample("expected/" + expected + ".json")).value()),
               json::parse(run.out), command);
    return run.out;
  }

  static std::vector<std::string> Traces() {
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::directory_iterator(Sample("traces"))) {
      paths.push_back(entry.path());
    }
    EXPECT_EQ(paths.size(), 29);
    return paths;
  }

  const Scratch scratch_;
};

TEST_F(Release1Files, CheckFilesGiveTheSameResults) {
  for (const std::string name : {"half-done", "lasso", "offset-14-15", "own-properties"}) {
    ExpectOutput("check " + name + ".yaml", name);
  }
}

TEST_F(Release1Files, CheckFilesOpenInEveryEncoding) {
  for (const std::string name : {"utf-16", "utf-16-without-bom", "latin-1"}) {
    ExpectOutput("check " + name + ".yaml", "offset-14-15");
  }
}

TEST_F(Release1Files, ASuiteAndAPolicyGiveTheSameResults) {
  ExpectOutput("suite suite.yaml", "suite");
  ExpectOutput("audit kafka.yaml --acks all --policy policy.yaml --margin 0", "audit");
}

TEST_F(Release1Files, AHalfDoneCheckpointResumes) {
  EXPECT_THAT(ExpectOutput("check half-done.yaml --checkpoint half-done", "half-done"),
              HasSubstr("Resumed from the checkpoint in half-done, at 8,855 states"));
}

TEST_F(Release1Files, AFinishedCheckpointGivesItsLasso) {
  EXPECT_THAT(ExpectOutput("check lasso.yaml --checkpoint lasso", "lasso"),
              HasSubstr("this result is from the checkpoint"));
}

TEST_F(Release1Files, TracesShowReplayAndExport) {
  for (const std::string& trace : Traces()) {
    for (const char* command : {"show", "replay", "export --to html", "export --to itf"}) {
      const Finished run =
          scratch_.Replicheck(std::string("trace ") + command + " '" + trace + "'");
      EXPECT_EQ(run.exit_code, 0) << command << " " << trace << ": " << run.out << run.err;
    }
  }
}

TEST_F(Release1Files, TheLargeSetOfTracesIsFoundAgainByteForByte) {
  for (const std::string& trace : Traces()) {
    const std::string search =
        trace.ends_with("random-run.json") ? "simulate --seed 3 --runs 1 --steps 40" : "check";
    std::filesystem::remove(scratch_.Path("found.json"));
    scratch_.Replicheck(std::string(search).append(" --save-trace found.json --from-trace '") +
                        trace + "'");
    EXPECT_EQ(scratch_.Read("found.json"), ReadBytes(trace).value()) << trace;
  }
}

}  // namespace
}  // namespace replicheck::testing
