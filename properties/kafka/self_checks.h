#pragma once

#include <vector>

#include "properties/kafka/property_spec.h"

namespace replicheck::kafka {

// What every search checks about the model itself, whatever was asked.
std::vector<KafkaProperty> SelfChecks(const KafkaModel& model);

}  // namespace replicheck::kafka
