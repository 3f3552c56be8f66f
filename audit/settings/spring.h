// Spring Boot's application.yml and application.properties.

#pragma once

#include <string>
#include <vector>

#include "audit/settings/findings.h"
#include "audit/settings/read.h"
#include "text/yaml.h"

namespace replicheck::settings {

struct SpringDocument {
  Origin origin;
  std::vector<Entry> entries;  // With dotted keys.
};

// The key as relaxed binding sees it: "spring.kafka.Producer.client-id" is "...producer.clientid".
// Keys inside a map of Kafka's own properties stay as they are, but for their brackets.
std::string CanonicalSpringKey(const std::string& key);

// A Spring project's YAML may hold "key: @name@", which is valid only once Maven has filled it in.
// This turns each into a placeholder of that name.
std::string WithoutMavenTokens(const std::string& text);

bool IsSpringKey(const std::string& key);
bool IsSpringDocument(const YamlNode& document);
SpringDocument FlattenForSpring(const YamlNode& document, const std::string& file);

// Adds a producer for each application. Its files are those named application* in one folder.
absl::Status ReadSpring(const std::vector<SpringDocument>& documents,
                        const std::vector<std::string>& chosen_profiles,
                        const Surroundings& surroundings, Findings& findings);

}  // namespace replicheck::settings
