// Finds out whether a check fails only through what its model merely suspects.

#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "checker/plan.h"
#include "checker/search.h"

namespace replicheck {

// For a plan whose search has found a violation: a sentence on what holds without the suspects, or
// nothing if a violation needs none. The searches get a few seconds, and change no verdict.
absl::StatusOr<std::string> VerdictWithoutSuspects(const Plan& plan, SearchOptions search);

}  // namespace replicheck
