// Strimzi's Kafka, KafkaNodePool and KafkaTopic resources.

#pragma once

#include <string>

#include "audit/settings/findings.h"
#include "text/yaml.h"

namespace replicheck::settings {

bool IsKubernetesResource(const YamlNode& document);

// Reads one resource or a list of them, and skips other kinds.
absl::Status ReadStrimzi(const YamlNode& resource, const std::string& file, Findings& findings);

}  // namespace replicheck::settings
