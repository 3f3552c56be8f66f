#pragma once

#include <vector>

#include "checker/plan.h"

namespace replicheck {

// The atomic model as the commands offer it: its options, and how they become a plan.
ModelFamily AtomicFamily();

std::vector<PropertyInfo> AtomicPropertyInfos();

}  // namespace replicheck
