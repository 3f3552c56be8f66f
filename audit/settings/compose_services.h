// A Compose project's services, with variables, env_file, extends and override files applied.

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "audit/settings/read.h"
#include "audit/settings/values.h"
#include "text/yaml.h"

namespace replicheck::settings {

struct ComposeDocument {
  std::string file;
  YamlNode root;
};

// Only the parts that can bear on Kafka's settings.
struct Service {
  std::string name;
  Origin origin;
  std::optional<Entry> image;
  bool is_built = false;
  std::map<std::string, Entry> environment;
  std::map<std::string, Entry> from_env_files;  // `environment` wins over these.
  std::optional<Origin> command;
  bool runs_a_tool = false;  // The command is such as kafka-topics, and starts no server.
  bool creates_topics = false;
  std::vector<Entry> overrides;  // The command's --override arguments.
  std::optional<Origin> tmpfs;   // It keeps Kafka's data in memory.
  // The places at which the service takes settings from a file that was not read.
  std::optional<Origin> unread;
};

bool IsComposeDocument(const YamlNode& document);

absl::StatusOr<std::vector<Service>> LoadServices(const std::vector<ComposeDocument>& documents,
                                                  const Surroundings& surroundings);

}  // namespace replicheck::settings
