#pragma once

#include "model/kafka/protocol/state.h"

namespace replicheck::kafka {

// Which of the possible steps the caller wants; by default, all. The protocol looks here before it
// works out a step's effect, so an unwanted step costs no time.
struct Scope {
  bool includes(const Broker& broker) const { return broker.epoch >= first_epoch; }

  // Leaves out what leaders and followers do in earlier epochs, and taking up those epochs.
  Epoch first_epoch = kFirstEpoch;
  // Fetches whose answer is held up on its way.
  bool delayed_answers = true;
  // If false, a follower takes up only the newest version of an epoch that is new to it.
  bool every_version = true;
  // Without `every_version`: whether a broker can take up its removal after it was added again.
  bool undone_removals = true;
  // The steps in which a broker turns out never to return.
  bool staying_down = true;
};

}  // namespace replicheck::kafka
