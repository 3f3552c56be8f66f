// Which reductions a search may use. Each has a file in this folder, with the argument for it and
// the features that the argument covers. docs/reductions.md gives the overview.

#pragma once

#include <span>

#include "model/kafka/protocol/config.h"
#include "model/kafka/reduce/features.h"

namespace replicheck::kafka {

// With none of these, the search sees every state and every step of the protocol.
struct Reductions {
  bool operator==(const Reductions&) const = default;

  bool symmetry = false;
  bool dead_fields = false;
  bool epoch_order = false;
  bool epoch_ranks = false;
  bool late_fetches = false;
  bool lesser_faults = false;
  bool newest_versions = false;
  bool prompt_answers = false;
  bool read_versions = false;
  bool unchanged_answers = false;
};

struct ReductionInfo {
  // How a user switches it off.
  enum class Switch { kOwnOption, kReductionOption, kNone };

  const char* name;
  bool Reductions::*field;
  Switch switched_by;
  // It runs only if this has every feature of the check.
  Features sound_with;
  // What else its argument rests on, such as a rule being on.
  bool (*needs)(const Config&) = [](const Config&) { return true; };
};

std::span<const ReductionInfo> ReductionTable();

Reductions AllReductions();
// Those that no option switches off. Random runs and replays use just these.
Reductions ReductionsWithoutSwitch();

// Those of `wanted` that have been argued for a check with this configuration and these features.
Reductions SoundReductions(const Config& config, const Features& features, Reductions wanted);

}  // namespace replicheck::kafka
