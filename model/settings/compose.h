// The brokers and producers among a Compose project's services.

#pragma once

#include "model/settings/compose_services.h"
#include "model/settings/findings.h"

namespace replicheck::settings {

absl::Status ReadService(const Service& service, Findings& findings);

}  // namespace replicheck::settings
