// Checks the reductions by machine. It walks at random through the protocol itself, with no
// reduction, and at each step demands what each reduction owes (see Owes). A wrong argument so
// fails at its first wrong step, long before a write is lost.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/kafka/protocol/protocol.h"
#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

// One search, as far as its reductions depend on it.
struct ReducedSearch {
  Config config;
  Observed observed;
  Reductions reductions;
  std::vector<State> starts;  // If it does not start in the first states.
};

struct Walks {
  std::uint64_t seed = 1;
  std::uint64_t steps = 0;  // In all walks together.
};

// A step at which the reductions do not give what they owe.
struct Breach {
  Owes owes;
  Config config;  // Of the run.
  RunOf<State, Action> run;
  // What the reduced search should have covered, and the nearest that it had.
  State wanted;
  State found;
};

std::optional<Breach> FindBreach(const ReducedSearch& search, const Walks& walks);

// The reductions that are left without the first one, counting from the table's end, whose absence
// lets these walks pass. None are left if there is no such one.
Reductions WithoutCulprit(const ReducedSearch& search, const Walks& walks);

}  // namespace replicheck::kafka
