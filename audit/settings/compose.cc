#include "audit/settings/compose.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "audit/settings/broker.h"
#include "audit/settings/images.h"
#include "audit/settings/spring.h"
#include "text/status.h"

namespace replicheck::settings {
namespace {

using Environment = std::map<std::string, Entry>;

// The broker's configuration that the image makes of its variables, in rising precedence.
std::vector<Entry> ConfigOfService(const Service& service, const Environment& environment,
                                   Image::Family family, Findings& findings) {
  std::vector<Entry> config;
  for (const bool preferred : {false, true}) {
    for (auto [name, entry] : environment) {
      const std::optional<VariableMeaning> meaning = MeaningOfVariable(name, family);
      if (!meaning || meaning->preferred != preferred) continue;
      entry.key = meaning->key;
      if (meaning->has_effect) {
        config.push_back(entry);
      } else if (SettingOfBrokerKey(entry.key)) {
        findings.Warn(entry.origin, absl::StrCat(name,
                                                 " has no effect: this image's variables start"
                                                 " with KAFKA_",
                                                 preferred ? "CFG_" : " alone"));
      }
    }
  }
  config.insert(config.end(), service.overrides.begin(), service.overrides.end());
  return config;
}

absl::Status ReadImageVersion(const Service& service, const Image& image, Source& node,
                              Findings& findings) {
  node.version_is_unknown = image.version.empty() || !service.image->unknown.empty();
  if (!node.version_is_unknown) {
    return findings.State(node, TopicSetting::kKafkaVersion,
                          Implied(image.version, service.image->origin, image.note));
  }
  if (service.image && !service.image->unknown.empty() &&
      !findings.overrides[TopicSetting::kKafkaVersion]) {
    findings.Warn(service.image->origin,
                  "image: " + service.image->unknown + "; or give --kafka-version");
  }
  return absl::OkStatus();
}

// wurstmeister/kafka creates the topics of "name:partitions:replicas,...".
absl::Status ReadCreatedTopics(const Entry& list, Findings& findings) {
  for (const absl::string_view item :
       absl::StrSplit(list.value, absl::ByAnyChar(", \n"), absl::SkipEmpty())) {
    const std::vector<std::string> parts = absl::StrSplit(item, ':');
    if (parts.size() < 3) continue;
    ASSIGN_OR_RETURN(Source* const topic, findings.AddTopic(parts[0], list.origin));
    Entry replicas = list;
    replicas.value = parts[2];
    RETURN_IF_ERROR(findings.State(*topic, TopicSetting::kReplicas, replicas, Level::kTopic));
  }
  return absl::OkStatus();
}

absl::Status ReadSpringVariables(const Environment& environment, Findings& findings) {
  SpringDocument document;
  for (auto [name, entry] : environment) {
    if (!name.starts_with("SPRING_")) continue;
    entry.key = absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"_", "."}});
    document.entries.push_back(entry);
    document.origin = entry.origin;
  }
  if (document.entries.empty()) return absl::OkStatus();
  return ReadSpring({document}, {}, {}, findings);
}

}  // namespace

absl::Status ReadService(const Service& service, Findings& findings) {
  Environment environment = service.environment;
  environment.insert(service.from_env_files.begin(), service.from_env_files.end());
  RETURN_IF_ERROR(ReadSpringVariables(environment, findings));
  const Image image = service.image ? IdentifyImage(service.image->value) : Image{};
  const std::vector<Entry> config = ConfigOfService(service, environment, image.family, findings);
  const bool configured = std::ranges::any_of(config, [](const Entry& entry) {
    return MarksBroker(entry.key) || SettingOfBrokerKey(entry.key);
  });
  const bool is_kafka = image.family != Image::Family::kUnknown;
  if (service.creates_topics && (is_kafka || configured)) {
    findings.Warn(*service.command, "topics that " + service.name +
                                        " creates are not read; add kafka-topics --describe");
  }
  // A service with a Kafka image may only run a tool such as kafka-topics, and then is no broker.
  if (service.runs_a_tool || !(configured || (is_kafka && !service.command))) {
    return absl::OkStatus();
  }
  Source& node = findings.Add(Source::Kind::kNode, service.name, service.origin);
  node.complete = !service.unread && (service.image || service.is_built);
  if (service.unread) {
    findings.Warn(*service.unread, service.name + " also takes settings from " +
                                       service.unread->key + ", which was not read");
  }
  RETURN_IF_ERROR(ReadImageVersion(service, image, node, findings));
  if (service.tmpfs) {
    findings.Warn(*service.tmpfs, service.name + " has ephemeral storage, so a restart wipes it");
    RETURN_IF_ERROR(
        findings.State(node, TopicSetting::kEphemeralStorage, Implied("true", *service.tmpfs)));
  }
  if (environment.contains("KAFKA_CREATE_TOPICS")) {
    RETURN_IF_ERROR(ReadCreatedTopics(environment["KAFKA_CREATE_TOPICS"], findings));
  }
  return ReadBroker(config, node, findings);
}

}  // namespace replicheck::settings
