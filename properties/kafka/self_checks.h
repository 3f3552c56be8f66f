#pragma once

#include <vector>

#include "properties/kafka/property_spec.h"

namespace replicheck::kafka {

// What every search checks about the model itself, whatever was asked.
std::vector<KafkaProperty> SelfChecks(const KafkaModel& model);

// For a liveness property of a check in which brokers may stay down. Such a check is large, and
// mostly fails in a state in which nothing more has to happen.
void AddDeadEndCheck(const KafkaModel& model, std::vector<KafkaProperty>& properties);

}  // namespace replicheck::kafka
