#include "properties/kafka/property_spec.h"

namespace replicheck::kafka {

std::vector<PropertySpec> BuiltInProperties() {
  std::vector<PropertySpec> all;
  for (const auto some :
       {ConsistencyProperties, DurabilityProperties, ClientProperties, LivenessProperties, Goals}) {
    std::ranges::move(some(), std::back_inserter(all));
  }
  return all;
}

}  // namespace replicheck::kafka
