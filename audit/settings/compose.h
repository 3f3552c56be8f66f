// The brokers and producers among a Compose project's services.

#pragma once

#include "audit/settings/compose_services.h"
#include "audit/settings/findings.h"

namespace replicheck::settings {

absl::Status ReadService(const Service& service, Findings& findings);

}  // namespace replicheck::settings
