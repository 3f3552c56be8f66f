#pragma once

#include "checker/plan.h"

namespace replicheck {

// The Kafka model as the commands offer it: its options, and how they become a plan.
ModelFamily KafkaFamily();

}  // namespace replicheck
