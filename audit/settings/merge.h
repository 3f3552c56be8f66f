// Puts topics, their clusters, the producers and the options together.

#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "audit/settings/findings.h"

namespace replicheck::settings {

absl::StatusOr<std::vector<Topic>> MergeFindings(Findings& findings);

}  // namespace replicheck::settings
