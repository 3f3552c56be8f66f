// The built-in models with their properties.

#pragma once

#include "checker/plan.h"

namespace replicheck {

ModelFamily KafkaFamily();
ModelFamily AtomicFamily();

// The atomic model's properties.
std::vector<PropertyInfo> AtomicPropertyInfos();

// Options that both models have, described once.
std::vector<OptionSpec> SharedModelOptions();

}  // namespace replicheck
