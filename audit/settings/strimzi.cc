#include "audit/settings/strimzi.h"

#include <algorithm>
#include <vector>

#include "audit/settings/broker.h"
#include "text/status.h"

namespace replicheck::settings {
namespace {

bool IsOtherStrimziKind(const std::string& kind) {
  return kind == "KafkaUser" || kind == "KafkaBridge" || kind == "KafkaRebalance" ||
         kind.starts_with("KafkaConnect") || kind.starts_with("KafkaMirrorMaker") ||
         kind.ends_with("List");
}

class StrimziReader {
 public:
  StrimziReader(const YamlNode& resource, const std::string& file, Findings& findings)
      : resource_(resource),
        metadata_(resource["metadata"]),
        spec_(resource["spec"]),
        file_(file),
        findings_(findings) {}

  absl::Status ReadKafka() {
    Source& node = findings_.Add(Source::Kind::kNode, "Kafka " + Name(), At(resource_));
    Place(node, Name());
    node.complete = true;
    const YamlNode& kafka = spec_["kafka"];
    const YamlNode& version =
        kafka["version"].IsNull() ? resource_["status"]["kafkaVersion"] : kafka["version"];
    node.version_is_unknown = version.IsNull();
    if (!version.IsNull()) {
      RETURN_IF_ERROR(findings_.State(node, TopicSetting::kKafkaVersion,
                                      EntryFromYaml("version", version, file_)));
    }
    RETURN_IF_ERROR(ReadMetadataMode(node));
    // With node pools, the operator ignores the storage here.
    if (metadata_["annotations"]["strimzi.io/node-pools"].text != "enabled") {
      RETURN_IF_ERROR(ReadStorage(kafka["storage"], node));
    }
    ASSIGN_OR_RETURN(std::vector<Entry> config, Config(kafka["config"]));
    std::erase_if(config, [](const Entry& entry) {
      return MarksBroker(entry.key) || entry.key == "zookeeper.connect";  // The operator's own.
    });
    return ReadBroker(config, node, findings_);
  }

  absl::Status ReadNodePool() {
    const std::vector<YamlNode>& roles = spec_["roles"].children;
    if (std::ranges::count(roles, "broker", &YamlNode::text) == 0) return absl::OkStatus();
    Source& pool = findings_.Add(Source::Kind::kCluster, "node pool " + Name(), At(resource_));
    Place(pool, Label());
    return ReadStorage(spec_["storage"], pool);
  }

  absl::Status ReadTopic() {
    const YamlNode& name = spec_["topicName"].IsNull() ? metadata_["name"] : spec_["topicName"];
    ASSIGN_OR_RETURN(Source* const topic,
                     findings_.AddTopic(name.text, At(name.IsNull() ? resource_ : name)));
    Place(*topic, Label());
    topic->complete = true;
    if (metadata_["annotations"]["strimzi.io/managed"].text == "false") {
      findings_.Warn(topic->origin, name.text + " is unmanaged, so its real settings may differ");
    }
    if (!spec_["replicas"].IsNull()) {
      RETURN_IF_ERROR(findings_.State(*topic, TopicSetting::kReplicas,
                                      EntryFromYaml("replicas", spec_["replicas"], file_),
                                      Level::kTopic));
    }
    ASSIGN_OR_RETURN(const std::vector<Entry> config, Config(spec_["config"]));
    return ReadTopicConfig(config, *topic, findings_);
  }

 private:
  Origin At(const YamlNode& node) const {
    return {.file = file_, .line = node.key.empty() ? node.line : node.key_line, .key = node.key};
  }
  const std::string& Name() const { return metadata_["name"].text; }
  const std::string& Label() const { return metadata_["labels"]["strimzi.io/cluster"].text; }

  void Place(Source& source, const std::string& cluster) const {
    source.cluster = cluster;
    source.name_space = metadata_["namespace"].text;
    if (cluster.empty() && source.kind == Source::Kind::kTopic) source.cluster = "(no label)";
  }

  absl::StatusOr<std::vector<Entry>> Config(const YamlNode& config) const {
    if (!config.IsMap() && !config.IsNull()) {
      return BadInput(At(config).Where(), ": config must be a map of 'key: value' lines");
    }
    std::vector<Entry> entries;
    for (const YamlNode& value : config.children) {
      if (!value.IsNull()) entries.push_back(EntryFromYaml(value.key, value, file_));
    }
    return entries;
  }

  absl::Status ReadMetadataMode(Source& node) {
    const YamlNode& kraft = metadata_["annotations"]["strimzi.io/kraft"];
    if (kraft.text == "enabled") {
      return findings_.State(node, TopicSetting::kMetadata, Implied("kraft", At(kraft)));
    }
    const YamlNode* zookeeper = spec_.Find("zookeeper");
    if (zookeeper == nullptr || kraft.text == "migration" || kraft.text == "rollback") {
      return absl::OkStatus();
    }
    return findings_.State(node, TopicSetting::kMetadata, Implied("zookeeper", At(*zookeeper)));
  }

  absl::Status ReadStorage(const YamlNode& storage, Source& source) {
    const YamlNode* type = &storage["type"];
    if (type->IsNull()) return absl::OkStatus();
    for (const YamlNode& volume : storage["volumes"].children) {
      if (volume["type"].text == "ephemeral") type = &volume["type"];
    }
    const bool ephemeral = type->text == "ephemeral";
    if (ephemeral) {
      findings_.Warn(At(*type),
                     source.name + " has ephemeral storage, so replacing a pod wipes its disk");
    }
    return findings_.State(source, TopicSetting::kEphemeralStorage,
                           Implied(ephemeral ? "true" : "false", At(*type)));
  }

  const YamlNode& resource_;
  const YamlNode& metadata_;
  const YamlNode& spec_;
  const std::string& file_;
  Findings& findings_;
};

}  // namespace

bool IsKubernetesResource(const YamlNode& document) {
  if (document.IsList()) return std::ranges::any_of(document.children, IsKubernetesResource);
  return document["kind"].IsScalar() && (document["apiVersion"].IsScalar() ||
                                         document["spec"].IsMap() || document["items"].IsList());
}

absl::Status ReadStrimzi(const YamlNode& resource, const std::string& file, Findings& findings) {
  for (const YamlNode& item : (resource.IsList() ? resource : resource["items"]).children) {
    RETURN_IF_ERROR(ReadStrimzi(item, file, findings));
  }
  const std::string& api = resource["apiVersion"].text;
  const std::string& kind = resource["kind"].text;
  const bool of_strimzi = api.starts_with("kafka.strimzi.io/");
  if (of_strimzi || api.empty()) {
    StrimziReader reader(resource, file, findings);
    if (kind == "Kafka") return reader.ReadKafka();
    if (kind == "KafkaNodePool") return reader.ReadNodePool();
    if (kind == "KafkaTopic") return reader.ReadTopic();
  }
  // Other operators have a KafkaTopic too, with other fields.
  if (of_strimzi ? !IsOtherStrimziKind(kind) : kind == "Kafka" || kind == "KafkaTopic") {
    findings.Warn({.file = file, .line = resource.line},
                  "skipping this resource: its apiVersion and kind are not Strimzi's");
  }
  return absl::OkStatus();
}

}  // namespace replicheck::settings
