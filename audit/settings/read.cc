#include "audit/settings/read.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "audit/settings/compose.h"
#include "audit/settings/describe.h"
#include "audit/settings/merge.h"
#include "audit/settings/overrides.h"
#include "audit/settings/properties.h"
#include "audit/settings/spring.h"
#include "audit/settings/strimzi.h"
#include "audit/settings/syntax.h"
#include "audit/settings/terminal.h"
#include "text/files.h"
#include "text/status.h"
#include "text/words.h"

namespace replicheck::settings {
namespace {

// Compose and Spring files refer to one another, so their documents wait until all are in.
class FileReader {
 public:
  explicit FileReader(Findings& findings) : findings_(findings) {}

  // Returns the name of the file's form.
  absl::StatusOr<std::string> Read(const InputFile& file) {
    const Syntax syntax = DetectSyntax(file);
    if (syntax == Syntax::kYaml) return ReadYamlForm(file);
    if (syntax == Syntax::kProperties) return ReadPropertiesForm(file);
    // One paste may hold the output of both tools.
    RETURN_IF_ERROR(ReadTopicsDescribe(file, findings_));
    RETURN_IF_ERROR(ReadConfigsDescribe(file, findings_));
    return syntax == Syntax::kTopicsDescribe ? "kafka-topics-describe" : "kafka-configs-describe";
  }

  absl::Status Finish(const std::vector<std::string>& profiles, const Surroundings& surroundings) {
    ASSIGN_OR_RETURN(const std::vector<Service> services, LoadServices(compose_, surroundings));
    for (const Service& service : services) RETURN_IF_ERROR(ReadService(service, findings_));
    return ReadSpring(spring_, profiles, surroundings, findings_);
  }

 private:
  absl::StatusOr<std::string> ReadYamlForm(const InputFile& file) {
    const std::string text =
        WithoutMavenTokens(PromptsAsDocumentStarts(AsPlainText(file.contents.text)));
    ASSIGN_OR_RETURN(std::vector<YamlNode> documents,
                     ParseYamlDocuments(text, file.name, DuplicateKeys::kKeep));
    const bool is_spring = std::ranges::any_of(documents, IsSpringDocument);
    std::string form = "unknown";
    for (YamlNode& document : documents) {
      if (IsKubernetesResource(document)) {
        form = "strimzi";
        RETURN_IF_ERROR(ReadStrimzi(document, file.name, findings_));
        continue;
      }
      RETURN_IF_ERROR(CheckUniqueKeys(document, file.name));
      if (is_spring && document.IsMap()) {
        form = "spring-boot";
        spring_.push_back(FlattenForSpring(document, file.name));
      } else if (IsComposeDocument(document)) {
        form = "docker-compose";
        if (const YamlNode* include = document.Find("include")) {
          findings_.Warn({.file = file.name, .line = include->key_line},
                         "included files are read only if they are given too");
        }
        compose_.push_back({file.name, std::move(document)});
      }
    }
    return form;
  }

  // Compose and Spring refuse a repeated key, where Kubernetes takes the last.
  static absl::Status CheckUniqueKeys(const YamlNode& node, const std::string& file) {
    std::set<absl::string_view> keys;
    for (const YamlNode& child : node.children) {
      if (node.IsMap() && !keys.insert(child.key).second) {
        return BadInput(Printable(file), ":", child.key_line, ": duplicate key",
                        IsPlainName(child.key) ? " " + child.key : "", "; keep only one");
      }
      RETURN_IF_ERROR(CheckUniqueKeys(child, file));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> ReadPropertiesForm(const InputFile& file) {
    ASSIGN_OR_RETURN(const std::vector<std::vector<Entry>> documents, ParseProperties(file));
    std::vector<Entry> entries;
    for (const std::vector<Entry>& document : documents) {
      entries.insert(entries.end(), document.begin(), document.end());
    }
    if (std::ranges::none_of(entries, IsSpringKey, &Entry::key)) {
      RETURN_IF_ERROR(ReadKafkaProperties(file, entries, findings_));
      return "properties";
    }
    const std::string& first = entries[0].key;
    if (absl::StrContains(first, "acks") || absl::StrContains(first, "idempotence") ||
        absl::StrContains(first, "profile")) {
      RETURN_IF_ERROR(CheckNotHiddenByBom(file, entries[0]));
    }
    for (const std::vector<Entry>& document : documents) {
      if (!document.empty()) spring_.push_back({document[0].origin, document});
    }
    return "spring-boot";
  }

  Findings& findings_;
  std::vector<ComposeDocument> compose_;
  std::vector<SpringDocument> spring_;
};

std::vector<std::string> ChosenProfiles(const Options& options) {
  std::vector<std::string> profiles;
  for (const OptionValue& value : options.All(kProfileOption)) {
    for (const absl::string_view name : absl::StrSplit(value.text, ',', absl::SkipEmpty())) {
      profiles.emplace_back(name);
    }
  }
  return profiles;
}

// An error if no file states anything, and a warning for each that does not.
absl::Status CheckSomethingFound(const std::vector<InputFile>& files, Findings& findings) {
  std::set<std::string> useful;
  bool found = findings.replaced_a_value;
  for (const Source& source : findings.sources) {
    found = found || source.kind == Source::Kind::kTopic || !source.claims.empty();
    useful.insert(source.origin.file);
    for (const Claim& claim : source.claims) useful.insert(claim.value.origin.file);
  }
  std::vector<std::string> names;
  for (const InputFile& file : files) {
    if (!found || !useful.contains(file.name)) names.push_back(Printable(file.name));
  }
  if (!found) {
    return BadInput("found no settings that bear on replication in ", Listed(names, "or"),
                    ". The forms are Java properties, kafka-topics --describe, kafka-configs"
                    " --describe, Strimzi, Compose and Spring Boot",
                    findings.warnings.empty() ? "" : "\n", absl::StrJoin(findings.warnings, "\n"));
  }
  for (const std::string& name : names) {
    findings.Warn(name + ": found no settings in force that bear on replication");
  }
  return absl::OkStatus();
}

Surroundings RealSurroundings() {
  return {.variable = [](const std::string& name) -> std::optional<std::string> {
            const char* value = std::getenv(name.c_str());
            return value == nullptr ? std::nullopt : std::optional<std::string>(value);
          },
          .file = [](const std::string& path) -> std::optional<std::string> {
            std::error_code ignored;
            // A file must not make us wait on a pipe or a device.
            if (path == "-" || !std::filesystem::is_regular_file(path, ignored))
              return std::nullopt;
            absl::StatusOr<DecodedText> decoded = ReadText(path);
            return decoded.ok() ? std::optional(std::move(decoded->text)) : std::nullopt;
          }};
}

}  // namespace

absl::StatusOr<Reading> ParseSettings(const std::vector<InputFile>& files, const Options& options,
                                      const Surroundings& surroundings) {
  Findings findings;
  ASSIGN_OR_RETURN(findings.overrides, ReadOverrides(options));
  Reading reading;
  FileReader reader(findings);
  for (const InputFile& file : files) {
    ASSIGN_OR_RETURN(const std::string form, reader.Read(file));
    reading.files.push_back({file.name, form});
  }
  RETURN_IF_ERROR(reader.Finish(ChosenProfiles(options), surroundings));
  RETURN_IF_ERROR(CheckSomethingFound(files, findings));
  ASSIGN_OR_RETURN(reading.topics, MergeFindings(findings));
  reading.warnings = std::move(findings.warnings);
  return reading;
}

absl::StatusOr<Reading> ReadSettings(const std::vector<std::string>& paths,
                                     const Options& options) {
  std::vector<InputFile> files;
  std::set<std::string> seen;
  for (const std::string& path : paths) {
    if (!seen.insert(path).second) continue;
    ASSIGN_OR_RETURN(DecodedText contents, ReadText(path));
    files.push_back({path == "-" ? kStandardInput : path, std::move(contents)});
  }
  return ParseSettings(files, options, RealSurroundings());
}

}  // namespace replicheck::settings
