// Which reductions a search may use. Each has a file in this folder, with the argument for it and
// the conditions that the argument needs. model/kafka/verify checks each argument by machine.

#pragma once

#include <span>
#include <vector>

#include "model/kafka/protocol/config.h"
#include "model/kafka/reduce/guard.h"
#include "model/kafka/reduce/observed.h"

namespace replicheck::kafka {

// With none of these, the search sees every state and every step of the protocol.
struct Reductions {
  bool operator==(const Reductions&) const = default;

  bool symmetry = false;
  bool dead_fields = false;
  bool epoch_order = false;
  bool epoch_ranks = false;
  bool late_fetches = false;
  bool read_versions = false;
  bool unchanged_answers = false;
  bool prompt_metadata = false;
  bool prompt_restarts = false;
  bool highest_hws = false;
  bool no_flushes = false;
  bool settled_states = false;
  bool idle_versions = false;
  bool loose_timing = false;
  bool known_returns = false;
  bool empty_epochs = false;
  bool idle_positions = false;
  bool idle_proposals = false;
  bool unknown_disks = false;
  bool one_write = false;
};

// What must be true of each step of the protocol, for a reduction to hide nothing.
enum class Owes {
  // It merges states, and the reduced state has the very same steps.
  kSameSteps,
  // It merges states or drops steps, and the reduced state can match the step with a few of its
  // own.
  kMatchingSteps,
  // It sorts steps by epoch, so a step of an earlier epoch commutes with one of a later epoch.
  kEpochsCommute,
  // It leaves out a delay, so the answer's arrival commutes with all steps since its fetch.
  kArrivalCommutes,
  // It prunes states, so no step leads from such a state to a violation.
  kNothingLost,
};

struct ReductionInfo {
  // How a user switches it off.
  enum class Switch { kOwnOption, kReductionOption, kNone };

  const char* name;
  bool Reductions::*field;
  Switch switched_by;
  Owes owes;
  // What its argument rests on, such as a rule being on.
  bool (*needs)(const Config&, const Observed&) = [](const Config&, const Observed&) {
    return true;
  };
  // Its states are not those of a run, so it can prove a property but give no trace.
  bool only_for_proofs = false;
  std::vector<bool Reductions::*> builds_on;  // Earlier rows, without which it is off.
};

std::span<const ReductionInfo> ReductionTable();

Reductions AllReductions();
// Those that no option switches off. Random runs and replays use just these.
Reductions ReductionsWithoutSwitch();

// Those of `wanted` whose paths are runs of the protocol.
Reductions ForTraces(Reductions wanted);

// Those of `wanted` whose arguments hold for this check.
Reductions SoundReductions(const Config& config, const Observed& observed, Reductions wanted);

// Whether the search asks only if records are lost or differ. Those questions only get worse as
// more is committed and more brokers run.
bool AsksOnlyAboutLosses(const Config& config, const Observed& observed);

}  // namespace replicheck::kafka
