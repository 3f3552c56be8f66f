// Seeded random settings and runs of the Kafka model.

#pragma once

#include <gtest/gtest.h>

#include <random>

#include "checker/random_run.h"
#include "model/kafka/kafka_model.h"
#include "model/kafka/settings.h"
#include "tests/support/checks.h"

namespace replicheck::kafka {

// REPLICHECK_SEEDS asks for more settings than CI tries, and with larger bounds.
inline int SeedCount(int usual) {
  const char* wanted = std::getenv("REPLICHECK_SEEDS");
  return wanted == nullptr ? usual : std::stoi(wanted);
}

// Any release, sometimes with one rule switched, as long as that is allowed.
inline std::string RandomSettings(unsigned seed, int replicas, int writes, int faults) {
  std::mt19937 random(seed);
  const auto pick = [&](const std::vector<std::string>& words) {
    return words[random() % words.size()];
  };
  for (;;) {
    std::string text = absl::StrCat(
        "--kafka-version ", Releases()[random() % Releases().size()].Name(), " --metadata ",
        pick({"kraft", "kraft", "zookeeper"}), " --replicas ", replicas, " --writes ", writes,
        " --min-isr ", pick({"1", "2", "2"}), " --acks ", pick({"0", "1", "all", "all", "all"}),
        " --unclean-election ", pick({"true", "false", "false"}), " --flush-every-write ",
        pick({"true", "false", "false"}), " --first-offset ", pick({"0", "0", "5"}),
        " --suspected-races ", pick({"on", "off"}), " --faults ", faults);
    if (random() % 3 == 0) text += " --kafka-version " + pick({"4.0", "4.4"});
    for (const FaultInfo& fault : kFaults) {
      if (fault.fault <= Fault::kLogHole && random() % 2 == 0)
        absl::StrAppend(&text, " --", fault.option, " ", pick({"0", "0", "1"}));
    }
    if (random() % 2 == 0)
      text += " --rule " + RuleTable()[random() % RuleTable().size()].name + pick({"=on", "=off"});
    const absl::StatusOr<Config> config = ReadConfig(testing::OptionsOfWords(text));
    if (config.ok() && !EpochsMayNeverEnd(config->rules)) return text;
  }
}

// The same with one or two of zones, failed directories, operations and old protocols. The seed's
// first few values go through all of those.
inline std::string RandomOperations(unsigned seed, int replicas, int writes, int faults) {
  std::mt19937 random(seed);
  const auto pick = [&](const std::vector<std::string>& words) {
    return words[random() % words.size()];
  };
  const std::string zones = replicas < 3 ? "" : absl::StrCat("--zones 2,", replicas - 2);
  const auto operation = [&](unsigned index) {
    const std::vector<std::string> all = {
        zones + " --zone-outages 1",
        zones + " --zone-cuts 1",
        "--reassign " + pick({"1", "2", "1,3", "2,3", "1,2,3"}),
        "--reassignments 2 --spare-brokers " + std::string(replicas < 2 ? "1" : "0"),
        "--change-min-isr " + pick({"1", "2"}),
        "--change-elr " + pick({"on", "off"}),
        "--forced-elections 1",
        "--upgrade-to " + pick({"3.7", "4.2", "4.4"}),
        absl::StrCat("--directory-failures 1 --stay-down ", std::min(faults, 1)),
        "--empty-restarts 1",
        pick({"--metadata-version 3.4", "--metadata zookeeper --protocol-version 2.6",
              "--metadata zookeeper --protocol-version 2.0 --message-format 0.10"})};
    return " " + all[index % all.size()];
  };
  for (;;) {
    std::string text = RandomSettings(random(), replicas, writes, faults);
    text += " --kafka-version " + pick({"3.3", "3.5", "3.7", "3.9", "4.0", "4.2", "4.4", "4.4"});
    const std::string first = operation(seed);
    const std::string both = first + operation(random());
    // An upgrade together with anything else is too large for a search without reductions.
    text += random() % 3 == 0 && both.find("--upgrade-to") == std::string::npos ? both : first;
    if (ReadConfig(testing::OptionsOfWords(text)).ok()) return text;
  }
}

// Small enough for a search without reductions, to which an upgrade is like several faults.
inline std::string SearchableOperations(unsigned seed, const std::array<int, 3>& size) {
  const auto [replicas, writes, faults] = size;
  const std::string options = RandomOperations(seed, replicas, writes, faults);
  return options.find("--upgrade-to") == std::string::npos ? options
                                                           : RandomOperations(seed, 2, 1, 1);
}

inline Reductions AllForCountedWrites() {
  Reductions reductions = AllReductions();
  reductions.one_write = false;
  return reductions;
}

inline Config ConfigOf(const std::string& options) {
  return ReadConfig(testing::OptionsOfWords(options)).value();
}

// Calls `visit(model, before, action, after)` on each step of random runs. They have any release
// and any clients, no reduction, and bounds that no search reaches.
template <class Visit>
void ForEachRandomStep(int seeds, Visit visit) {
  for (int seed = 0; seed < seeds; ++seed) {
    const std::string options = (seed % 7 < 2 ? RandomOperations : RandomSettings)(
        seed, 2 + seed % 3, 1 + seed % 4, 1 + seed % 5);
    SCOPED_TRACE(options);
    Config config = ConfigOf(options);
    config.clients = {seed % 2 == 0, seed % 3 == 0, seed % 5 == 0, seed % 4 == 0};
    const KafkaModel model(config);
    for (unsigned index = 0; index < 5; ++index) {
      const KafkaRun run = RandomRunOf(model, {1, index, 60});
      for (std::size_t i = 0; i < run.actions.size(); ++i) {
        visit(model, run.states[i], run.actions[i], run.states[i + 1]);
        if (::testing::Test::HasFailure()) return;
      }
    }
  }
}

}  // namespace replicheck::kafka
