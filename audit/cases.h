// What is stated about a topic, and the configurations that this leaves possible.

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "checker/trace.h"
#include "model/kafka/config.h"
#include "model/settings/settings.h"

namespace replicheck::audit {

// All that a topic's verdict depends on. What is absent is left open.
struct Subject {
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted <=>.
  auto operator<=>(const Subject&) const = default;

  // Every release has the same default, so this one is never open.
  int min_isr_or_default() const { return min_isr.value_or(1); }

  std::optional<int> replicas;
  std::optional<int> min_isr;
  std::optional<kafka::Acks> acks;
  std::optional<bool> unclean_election;
  bool flush_every_write = false;
  std::optional<std::string> version;  // A release, or a series whose patch is open.
  std::optional<kafka::Metadata> metadata;
  std::optional<bool> elr;
  bool ephemeral_storage = false;
};

Subject SubjectOf(const settings::Topic& topic);

// How the rules differ from each release's own.
struct RuleChoices {
  bool suspected_races = false;
  std::map<std::string, bool> overrides;
};

// One configuration of the model, without its bounds.
struct Case {
  bool AcceptsWrites() const;
  // How many of the topic's brokers may be down while it still accepts writes.
  int SpareBrokers() const;
  // Cases with equal keys have the same runs.
  std::string Key() const;
  // As options of `check`.
  std::vector<Setting> Settings() const;

  kafka::Config config;
  RuleChoices choices;
  bool ephemeral_storage = false;
};

using Cases = std::vector<Case>;

// One entry for each way to fill in acks, the replication factor and the version, the most
// promising first. Its cases fill in the rest: the patch, the mode, ELR and unclean election.
// An error says why the model has no such configuration.
absl::StatusOr<std::vector<Cases>> ScenariosOf(const Subject& subject, const RuleChoices& choices);

// The distinct cases of all scenarios. None if ScenariosOf fails.
Cases CasesOf(const Subject& subject, const RuleChoices& choices);

// Which of acks, the replication factor and the version are open.
std::vector<settings::Setting> MissingFrom(const Subject& subject);

// Whether a cluster can have ELR, be it off by default.
bool OffersElr(kafka::Version version);

}  // namespace replicheck::audit
