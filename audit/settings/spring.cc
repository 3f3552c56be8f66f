#include "audit/settings/spring.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "audit/settings/overrides.h"
#include "audit/settings/placeholders.h"
#include "audit/settings/producer.h"
#include "audit/settings/spring_profiles.h"
#include "text/status.h"

namespace replicheck::settings {
namespace {

using SpringProperties = std::map<std::string, Entry>;  // By canonical key.

// As KafkaProperties applies them: the later wins, wherever it is written.
constexpr std::array<absl::string_view, 3> kProducerPrefixes = {
    "spring.kafka.properties.", "spring.kafka.producer.", "spring.kafka.producer.properties."};

struct SpringLayer {
  Origin origin;
  SpringProperties properties;
  std::string file_profile;        // "prod" for application-prod.yml.
  std::optional<Entry> condition;  // A profile expression.

  bool Always() const { return file_profile.empty() && !condition; }
};

SpringProperties WithPrefix(const SpringProperties& properties, absl::string_view prefix) {
  SpringProperties found;
  for (auto at = properties.lower_bound(std::string(prefix));
       at != properties.end() && absl::StartsWith(at->first, prefix); ++at) {
    found.emplace(at->first.substr(prefix.size()), at->second);
  }
  return found;
}

class SpringApplication {
 public:
  SpringApplication(const Surroundings& surroundings, Findings& findings)
      : surroundings_(surroundings), findings_(findings) {}

  void Add(const SpringDocument& document, const std::string& file_profile) {
    SpringLayer layer{.origin = document.origin, .file_profile = file_profile};
    for (const Entry& entry : document.entries) {
      const std::string key = CanonicalSpringKey(entry.key);
      if (layer.properties.contains(key) && key.ends_with(".acks")) {
        findings_.WarnIfChanged(layer.properties[key], entry);
      }
      layer.properties[key] = entry;
    }
    for (const auto& [key, entry] : layer.properties) {
      if (key != "spring.profiles" && !key.starts_with("spring.config.activate.onprofile"))
        continue;
      if (entry.value.empty()) continue;
      const std::string others = layer.condition ? "," + layer.condition->value : "";
      layer.condition = entry;
      layer.condition->value += others;
    }
    // A cloud platform is no profile, but can be chosen like one.
    const auto platform = layer.properties.find("spring.config.activate.oncloudplatform");
    if (platform != layer.properties.end() && !layer.condition) layer.condition = platform->second;
    layers_.push_back(std::move(layer));
  }

  absl::Status Read(const std::vector<std::string>& chosen) {
    // A profile's file beats the plain one, and .properties beats YAML.
    std::ranges::stable_sort(layers_, {}, [](const SpringLayer& layer) {
      return std::pair(!layer.file_profile.empty(), layer.origin.file.ends_with(".properties"));
    });
    for (const SpringLayer& layer : layers_) {
      if (layer.Always()) Apply(layer);
    }
    const SpringProperties base = merged_;
    const std::vector<std::string> profiles = Profiles(chosen);
    // Naming a profile's file chooses that profile, unless an option does the choosing.
    std::set<std::string> named;
    for (const SpringLayer& layer : layers_) {
      if (chosen.empty() && !layer.file_profile.empty()) named.insert(layer.file_profile);
    }
    if (named.empty()) return ReadWith(profiles);
    for (const std::string& profile : named) {
      merged_ = base;
      const bool active = std::ranges::count(profiles, profile) > 0;
      if (!active && std::ranges::any_of(layers_, &SpringLayer::Always)) {
        findings_.Warn(absl::StrCat("taking Spring profile ", profile,
                                    " as active, since its file is given; --", kProfileOption,
                                    " chooses profiles"));
      }
      RETURN_IF_ERROR(ReadWith(active ? profiles : Profiles({profile}), /*quiet_files=*/true));
    }
    return absl::OkStatus();
  }

 private:
  void Apply(const SpringLayer& layer) {
    for (const auto& [key, entry] : layer.properties) merged_[key] = entry;
  }

  Entry Expanded(const Entry& entry) const {
    return Expand(entry, PlaceholderSyntax::kSpring,
                  [&](const std::string& name) -> std::optional<Variable> {
                    const std::string upper =
                        absl::StrReplaceAll(absl::AsciiStrToUpper(name), {{".", "_"}, {"-", ""}});
                    for (const std::string& spelling : {name, upper}) {
                      if (const auto value = surroundings_.variable(spelling)) {
                        return Variable{*value, "the environment"};
                      }
                    }
                    const auto found = merged_.find(CanonicalSpringKey(name));
                    if (found == merged_.end()) return std::nullopt;
                    return Variable{found->second.value, found->second.origin.Where()};
                  });
  }

  // The items of "key=a,b", or of "key[0]=a" and "key[1]=b".
  std::vector<std::string> ListAt(const std::string& key) const {
    std::vector<std::string> items;
    std::string name = key;
    for (int i = 0; i == 0 || merged_.contains(name); name = absl::StrCat(key, ".", i++)) {
      if (!merged_.contains(name)) continue;
      const std::string text = Expanded(merged_.at(name)).value;
      for (const absl::string_view item : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
        items.emplace_back(absl::StripAsciiWhitespace(item));
      }
    }
    return items;
  }

  // The active profiles, in rising precedence.
  std::vector<std::string> Profiles(std::vector<std::string> chosen) const {
    if (chosen.empty()) chosen = ListAt("spring.profiles.active");
    std::vector<std::string> pending = ListAt("spring.profiles.include");
    pending.insert(pending.end(), chosen.begin(), chosen.end());
    if (pending.empty()) pending = ListAt("spring.profiles.default");
    if (pending.empty()) pending = {"default"};
    std::ranges::reverse(pending);
    std::vector<std::string> profiles;
    for (std::set<std::string> seen; !pending.empty();) {
      const std::string profile = pending.back();
      pending.pop_back();
      if (!seen.insert(profile).second) continue;
      profiles.push_back(profile);
      const auto members = ListAt(CanonicalSpringKey("spring.profiles.group." + profile));
      pending.insert(pending.end(), members.rbegin(), members.rend());
    }
    return profiles;
  }

  absl::Status ReadWith(const std::vector<std::string>& profiles, bool quiet_files = false) {
    const std::set<std::string> active(profiles.begin(), profiles.end());
    std::multimap<std::ptrdiff_t, const SpringLayer*> applied;
    for (const SpringLayer& layer : layers_) {
      std::optional<bool> matches = true;
      if (layer.condition) matches = ProfilesMatch(layer.condition->value, active);
      if (!matches) return BadInput(layer.condition->origin.Where(), ": not a profile expression");
      const bool file_applies = layer.file_profile.empty() || active.contains(layer.file_profile);
      if (*matches && file_applies) {
        const auto rank = layer.file_profile.empty()
                              ? -1
                              : std::ranges::find(profiles, layer.file_profile) - profiles.begin();
        applied.emplace(rank, &layer);
      } else if (file_applies || !quiet_files) {
        WarnOfInactive(layer);
      }
    }
    merged_.clear();
    for (const auto& [rank, layer] : applied) Apply(*layer);
    RETURN_IF_ERROR(ReadStreamBindings());
    return ReadMergedProducer();
  }

  void WarnOfInactive(const SpringLayer& layer) {
    std::string profile = layer.condition ? layer.condition->value : layer.file_profile;
    // A missing line break can pull the next setting into the name, and that may be a password.
    if (profile.find_first_of("=:") != std::string::npos) profile = "(not shown)";
    for (const absl::string_view prefix : kProducerPrefixes) {
      const auto acks = layer.properties.find(absl::StrCat(prefix, "acks"));
      if (acks == layer.properties.end()) continue;
      const absl::StatusOr<Value> value = ParseValue(TopicSetting::kAcks, Expanded(acks->second));
      findings_.Warn(acks->second.origin,
                     absl::StrCat("profile ", profile, " sets acks", value.ok() ? " to " : "",
                                  value.ok() ? value->text : "", " but is not active; --",
                                  kProfileOption, " chooses profiles"));
    }
  }

  absl::Status ReadMergedProducer() {
    std::vector<Entry> config;
    for (const absl::string_view prefix : kProducerPrefixes) {
      // Directly under `producer`, Spring reads only its own few properties and ignores Kafka's
      // names.
      const bool typed = prefix == "spring.kafka.producer.";
      for (auto [key, entry] : WithPrefix(merged_, prefix)) {
        const bool is_java =
            key == "acks" || key == "retries" ||
            (!typed && (key == "enable.idempotence" || key.starts_with("max.in.")));
        entry.key = typed && key == "transactionidprefix" ? "transactional.id" : key;
        if (entry.key == "transactional.id" || (is_java && MattersToProducer(key))) {
          if (key != "transactionidprefix" && key != "transactional.id") entry = Expanded(entry);
          if (!typed || !entry.value.empty() || !entry.unknown.empty()) config.push_back(entry);
        } else if (IsProducerSetting(key) || key == "enableidempotence") {
          findings_.Warn(entry.origin, entry.origin.key + " has no effect: Spring ignores it here");
        }
      }
    }
    if (merged_.contains("spring.config.import")) {
      findings_.Warn(merged_["spring.config.import"].origin, "imported settings are not read");
    }
    if (config.empty() && WithPrefix(merged_, "spring.kafka.producer.").empty()) {
      return absl::OkStatus();
    }
    config.push_back({.key = "key.serializer"});  // This marks the Java producer.
    return ReadProducer(config, layers_.front().origin, findings_);
  }

  // Spring Cloud Stream makes producers of its own.
  absl::Status ReadStreamBindings() {
    for (auto [key, entry] : WithPrefix(merged_, "spring.cloud.stream.kafka.")) {
      if (key != "binder.requiredacks" && !key.ends_with(".acks")) continue;
      entry.key = "acks";
      RETURN_IF_ERROR(ReadProducer({Expanded(entry)}, entry.origin, findings_));
    }
    return absl::OkStatus();
  }

  const Surroundings& surroundings_;
  Findings& findings_;
  std::vector<SpringLayer> layers_;
  SpringProperties merged_;
};

}  // namespace

absl::Status ReadSpring(const std::vector<SpringDocument>& documents,
                        const std::vector<std::string>& chosen_profiles,
                        const Surroundings& surroundings, Findings& findings) {
  constexpr absl::string_view kProfileStem = "application-";
  std::map<std::string, SpringApplication> applications;
  for (const SpringDocument& document : documents) {
    const std::filesystem::path path =
        std::filesystem::path(document.origin.file).lexically_normal();
    const std::string stem = path.stem();
    const bool of_profile = absl::StartsWith(stem, kProfileStem);
    const std::string name = of_profile || stem == "application" ? path.parent_path() / "" : path;
    applications.try_emplace(name, surroundings, findings)
        .first->second.Add(document, of_profile ? stem.substr(kProfileStem.size()) : "");
  }
  for (auto& [name, application] : applications) RETURN_IF_ERROR(application.Read(chosen_profiles));
  return absl::OkStatus();
}

}  // namespace replicheck::settings
