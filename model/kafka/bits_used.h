#pragma once

#include "model/kafka/protocol/limits.h"

namespace replicheck::kafka {

// A state with every bit set that a state within these limits can use. The engine stores only those
// bits, and checks that no state sets another.
State BitsUsedWithin(const Config& config, const Limits& most);

}  // namespace replicheck::kafka
