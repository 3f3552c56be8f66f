// --start-from, --assume and previous() in a search of the Kafka model.

#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "checker/plan.h"
#include "properties/kafka/caveats.h"
#include "properties/kafka/property_spec.h"

namespace replicheck::kafka {

// What all searches of one check have in common.
struct Premises {
  // Gives a property the clients, zones and observations that these need as well.
  void AddNeedsTo(PropertySpec& spec) const;

  std::optional<Trace> prefix;
  std::vector<PropertySpec> assumed;
  bool exhaustive = true;
};

struct CheckedStart {
  Trace prefix;  // As the model describes it.
  bool at_rest = false;
};

// An error unless a search can start where the prefix ends, and has something to explore.
absl::StatusOr<CheckedStart> CheckPremises(const KafkaModel& model, const Premises& premises);

// The states in which the prefix can end, or none if there is no prefix.
std::vector<State> StartsOf(const KafkaModel& model, const Premises& premises);
bool StartsWithoutFineTiming(Config config, const Premises& premises);

// `specs` are those of the properties that were asked. CheckPremises must have accepted the model,
// or one with a larger budget of faults.
std::unique_ptr<Task> FocusedTask(const KafkaModel& model, const Premises& premises,
                                  const std::vector<PropertySpec>& specs,
                                  const std::vector<KafkaProperty>& properties);

// Empty unless it is an invariant that uses previous().
StepTest StepTestOf(const PropertySpec& spec, const Config& config);

absl::StatusOr<Evaluation> EvaluateAfter(Config config, const Trace& run, const std::string& text);

}  // namespace replicheck::kafka
