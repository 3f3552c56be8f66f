// What a reader of a trace should know before trusting it.

#pragma once

#include "properties/kafka/property_spec.h"

namespace replicheck::kafka {

// Throws if the protocol itself, with no reduction, cannot take the run's steps.
void RequireRunWithoutReductions(const Config& config, const KafkaRun& run);

// Says which races, long delays and narrow windows the run depends on.
void AddCaveats(const KafkaModel& model, const KafkaProperty& property, const KafkaRun& run,
                Trace& trace);

}  // namespace replicheck::kafka
