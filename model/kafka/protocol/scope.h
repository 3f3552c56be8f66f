#pragma once

#include "model/kafka/protocol/state.h"

namespace replicheck::kafka {

// Which of the possible steps the caller wants; by default, all. The protocol looks here before it
// works out a step's effect, so an unwanted step costs no time.
struct Scope {
  bool includes(const Broker& broker) const { return broker.epoch >= first_epoch; }

  // Leaves out what leaders and followers do in earlier epochs, and taking up those epochs.
  Epoch first_epoch = kFirstEpoch;
  // The steps in which a fetch outlives its follower's role.
  bool fetches_of_earlier_roles = true;
  // The steps in which a leader acts on a stale view of another broker.
  bool stale_views = true;
  // The steps in which a broker turns out never to return.
  bool staying_down = true;
};

}  // namespace replicheck::kafka
