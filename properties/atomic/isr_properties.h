#pragma once

#include <vector>

#include "checker/property.h"
#include "model/atomic/atomic_model.h"

namespace replicheck::atomic {

// weak-isr and strong-isr.
std::vector<Property<AtomicModel>> IsrProperties(int replicas);

}  // namespace replicheck::atomic
