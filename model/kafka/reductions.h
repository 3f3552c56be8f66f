#pragma once

#include "model/kafka/config.h"

namespace replicheck::kafka {

// Those of the wanted reductions that cannot change an answer under `config`'s rules, for its
// clients and for what it observes. `depends_on_order` is for liveness and milestones.
Reductions SoundReductions(const Config& config, Reductions wanted, bool depends_on_order);

}  // namespace replicheck::kafka
