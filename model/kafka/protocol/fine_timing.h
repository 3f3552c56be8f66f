// Fine timing: orders of events that real brokers show, and that the model otherwise leaves out
// because a nearby order has the same effect. They multiply the states, so a check has them only if
// it asks. With them:
//
//   - a shrink travels to the controller like an expansion (isr_changes)
//   - a leader may not yet know that a broker was fenced (metadata)
//   - a fetch may outlive its follower's role, or a clean shutdown (late_messages)
//   - the fetch that a broker sent before it registered may be lost (controller)
//   - a broker that has yet to register may start an epoch that it cannot serve (metadata)
//   - a new disk wins no election until it is reported, which makes a new version (controller)
//   - a fetch from an unchanged position does not raise the HW (leader)
//   - a leader may hesitate (here)

#pragma once

#include "model/kafka/protocol/protocol.h"

namespace replicheck::kafka {

// Repeats the steps that involve a leader, once for each way in which it can hesitate.
void AddHesitantSteps(const Config& config, const State& state, const Scope& scope,
                      KafkaSteps& steps);
// Only the one hesitation in which a fetch does not bring its sender into the ISR.
void AddFailedExpansions(const Config& config, const State& state, const Scope& scope,
                         KafkaSteps& steps);

}  // namespace replicheck::kafka
