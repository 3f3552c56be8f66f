// Container images of Kafka: their versions, and how they turn variables into settings.

#pragma once

#include <optional>
#include <string>

namespace replicheck::settings {

struct Image {
  enum class Family {
    kPlain,    // Apache's, Confluent's and others: KAFKA_MIN_INSYNC_REPLICAS.
    kBitnami,  // KAFKA_CFG_MIN_INSYNC_REPLICAS.
    kUnknown,  // May or may not be a broker, and may take either spelling.
  };

  Family family = Family::kUnknown;
  std::string version;  // Kafka's, as far as the tag gives it.
  std::string note;     // How the version follows from the tag, if that is not plain.
};

Image IdentifyImage(const std::string& reference);

struct VariableMeaning {
  std::string key;
  bool has_effect = true;
  bool preferred = false;  // It wins if another variable gives the same key.
};

// Nothing for a variable that does not start with KAFKA_.
std::optional<VariableMeaning> MeaningOfVariable(const std::string& name, Image::Family family);

}  // namespace replicheck::settings
