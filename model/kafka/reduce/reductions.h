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
  bool prompt_metadata = false;
  bool prompt_restarts = false;
  bool highest_hws = false;
  bool no_flushes = false;
  bool settled_states = false;
  bool idle_versions = false;
  bool failing_expansions = false;
  bool known_returns = false;
  bool empty_epochs = false;
  bool idle_positions = false;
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
  // Its states are not those of a run, so it can prove a property but give no trace.
  bool only_for_proofs = false;
  bool Reductions::*builds_on = nullptr;  // An earlier row, without which it is off.
};

std::span<const ReductionInfo> ReductionTable();

Reductions AllReductions();
// Those that no option switches off. Random runs and replays use just these.
Reductions ReductionsWithoutSwitch();

// Those of `wanted` whose paths are runs of the protocol.
Reductions ForTraces(Reductions wanted);

// Those of `wanted` that have been argued for a check with this configuration and these features.
Reductions SoundReductions(const Config& config, const Features& features, Reductions wanted);

}  // namespace replicheck::kafka
