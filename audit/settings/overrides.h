// Settings given as options.

#pragma once

#include "absl/status/statusor.h"
#include "audit/settings/settings.h"
#include "text/options.h"

namespace replicheck::settings {

inline constexpr const char* kProfileOption = "spring-profile";

absl::StatusOr<Values> ReadOverrides(const Options& options);

}  // namespace replicheck::settings
