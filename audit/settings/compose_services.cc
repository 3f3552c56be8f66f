#include "audit/settings/compose_services.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "audit/settings/broker.h"
#include "audit/settings/env_file.h"
#include "audit/settings/images.h"
#include "audit/settings/placeholders.h"
#include "text/status.h"

namespace replicheck::settings {
namespace {

constexpr int kLongestExtendsChain = 16;

// The first version of the format has its services at the top.
const YamlNode& ServicesOf(const YamlNode& document) {
  return document.Find("services") != nullptr ? document["services"] : document;
}

std::vector<const YamlNode*> OneOrMany(const YamlNode& node) {
  std::vector<const YamlNode*> nodes;
  if (node.IsScalar()) nodes.push_back(&node);
  for (const YamlNode& child : node.children) nodes.push_back(&child);
  return nodes;
}

std::string Beside(const std::string& file, const std::string& path) {
  return std::filesystem::path(file).parent_path() / std::string(absl::StripPrefix(path, "./"));
}

bool VariableMatters(const std::string& name) {
  const std::optional<VariableMeaning> meaning = MeaningOfVariable(name, Image::Family::kUnknown);
  if (meaning) return MattersToBroker(meaning->key) || name == "KAFKA_CREATE_TOPICS";
  return name.starts_with("SPRING_KAFKA_") && absl::EndsWith(name, "_ACKS");
}

void Overlay(const Service& top, Service& base) {
  if (top.image) base.image = top.image;
  base.is_built = base.is_built || top.is_built;
  for (const auto& [name, entry] : top.environment) base.environment[name] = entry;
  for (const auto& [name, entry] : top.from_env_files) base.from_env_files[name] = entry;
  if (top.command) {
    base.command = top.command;
    base.runs_a_tool = top.runs_a_tool;
    base.creates_topics = top.creates_topics;
    base.overrides = top.overrides;
  }
  if (top.tmpfs) base.tmpfs = top.tmpfs;
  if (top.unread) base.unread = top.unread;
}

class ServiceLoader {
 public:
  explicit ServiceLoader(const Surroundings& surroundings) : surroundings_(surroundings) {}

  absl::StatusOr<Service> Load(const YamlNode& node, const std::string& file,
                               const YamlNode& siblings, int depth = 0) {
    if (const auto known = loaded_.find(&node); known != loaded_.end()) return known->second;
    Service service;
    const Origin origin{.file = file, .line = node.key_line};
    if (!node["extends"].IsNull()) {
      if (depth == kLongestExtendsChain) {
        return BadInput(origin.Where(), ": extends is circular, or more than ", depth, " deep");
      }
      ASSIGN_OR_RETURN(service, LoadBase(node["extends"], file, siblings, depth));
    }
    service.name = node.key;
    service.origin = origin;
    Service own{.is_built = !node["build"].IsNull()};
    if (node["image"].IsScalar()) own.image = Expanded("image", node["image"], file);
    ReadEnvironment(node["environment"], file, own);
    ReadEnvFiles(node["env_file"], file, own);
    ReadCommand(node, file, own);
    ReadMounts(node, file, own);
    Overlay(own, service);
    return loaded_[&node] = service;
  }

 private:
  using EnvFile = std::optional<std::map<std::string, EnvLine>>;

  absl::StatusOr<Service> LoadBase(const YamlNode& extends, std::string file,
                                   const YamlNode& siblings, int depth) {
    const Origin origin{.file = file, .line = extends.key_line, .key = "extends"};
    const YamlNode* services = &siblings;
    if (extends["file"].IsScalar()) {
      file = Beside(file, Expanded("file", extends["file"], file).value);
      const auto [base, is_new] = base_files_.try_emplace(file);
      if (is_new) {
        ASSIGN_OR_RETURN(base->second, ParseYaml(surroundings_.file(file).value_or(""), file));
      }
      services = &ServicesOf(base->second);
    }
    const YamlNode* base = services->Find((extends.IsMap() ? extends["service"] : extends).text);
    if (base == nullptr) return BadInput(origin.Where(), ": cannot find the service to extend");
    return Load(*base, file, *services, depth + 1);
  }

  const EnvFile& EnvFileAt(const std::string& path) {
    const auto [place, is_new] = env_files_.try_emplace(path);
    if (is_new) {
      if (const auto text = surroundings_.file(path)) place->second = ParseEnvFile(*text, path);
    }
    return place->second;
  }

  Entry ExpandedIn(const std::string& file, Entry entry) {
    return Expand(std::move(entry), PlaceholderSyntax::kCompose,
                  [&](const std::string& name) -> std::optional<Variable> {
                    if (const auto value = surroundings_.variable(name)) {
                      return Variable{*value, "the environment", true};
                    }
                    const EnvFile& dot_env = EnvFileAt(Beside(file, ".env"));
                    if (!dot_env || !dot_env->contains(name)) return std::nullopt;
                    return dot_env->at(name).variable;
                  });
  }

  Entry Expanded(const std::string& key, const std::string& value, const std::string& file,
                 int line) {
    return ExpandedIn(
        file, {.key = key, .value = value, .origin = {.file = file, .line = line, .key = key}});
  }
  Entry Expanded(const std::string& key, const YamlNode& node, const std::string& file) {
    return Expanded(key, node.text, file, node.line);
  }

  void ReadEnvironment(const YamlNode& environment, const std::string& file, Service& service) {
    for (const YamlNode& item : environment.children) {
      const std::size_t equals = item.text.find('=');
      const std::string name = environment.IsMap() ? item.key : item.text.substr(0, equals);
      if (!VariableMatters(name)) continue;
      // A name without a value passes on the variable of that name.
      std::string value = "${" + name + "}";
      if (environment.IsMap() && !item.IsNull()) value = item.text;
      if (environment.IsList() && equals != std::string::npos) value = item.text.substr(equals + 1);
      service.environment[name] = Expanded(name, value, file, item.line);
    }
  }

  void ReadEnvFiles(const YamlNode& list, const std::string& file, Service& service) {
    for (const YamlNode* item : OneOrMany(list)) {
      const YamlNode& named = item->IsMap() ? (*item)["path"] : *item;
      const std::string path = Beside(file, Expanded("env_file", named, file).value);
      const EnvFile& variables = EnvFileAt(path);
      if (!variables) {
        if ((*item)["required"].text == "false") continue;
        service.unread = {.file = file, .line = item->line, .key = "an env_file"};
        continue;
      }
      for (const auto& [name, line] : *variables) {
        if (!VariableMatters(name)) continue;
        const Entry entry{
            name, line.variable.value, {.file = path, .line = line.line, .key = name}};
        service.from_env_files[name] = line.variable.literal ? entry : ExpandedIn(file, entry);
      }
    }
  }

  void ReadCommand(const YamlNode& node, const std::string& file, Service& service) {
    bool starts_server = false;
    bool is_override = false;
    for (const char* key : {"entrypoint", "command"}) {
      for (const YamlNode* part : OneOrMany(node[key])) {
        service.command = {.file = file, .line = node[key].key_line};
        for (absl::string_view word :
             absl::StrSplit(part->text, absl::ByAnyChar(" \t\n\\;"), absl::SkipEmpty())) {
          std::string bare(word);
          std::erase_if(bare, [](char c) { return c == '"' || c == '\''; });
          const bool joined = bare.starts_with("--override=");
          const std::pair<std::string, std::string> pair =
              absl::StrSplit(absl::StripPrefix(bare, "--override="), absl::MaxSplits('=', 1));
          if ((is_override || joined) && MattersToBroker(pair.first)) {
            service.overrides.push_back(Expanded(pair.first, pair.second, file, part->line));
          }
          is_override = bare == "--override";
          starts_server = starts_server || absl::StrContains(bare, "kafka-server-start") ||
                          bare.ends_with("start-kafka.sh") || bare.ends_with("/run") ||
                          bare.ends_with("/run.sh");
          service.runs_a_tool =
              service.runs_a_tool || bare == "--bootstrap-server" || bare == "--zookeeper";
          service.creates_topics = service.creates_topics || bare == "--create";
        }
      }
    }
    service.runs_a_tool = service.runs_a_tool && !starts_server;
  }

  static void ReadMounts(const YamlNode& node, const std::string& file, Service& service) {
    const auto holds_data = [](const std::string& path) {
      return absl::StrContains(path, "kafka") || absl::StrContains(path, "kraft");
    };
    for (const YamlNode* mount : OneOrMany(node["tmpfs"])) {
      if (holds_data(mount->text)) service.tmpfs = {.file = file, .line = mount->line};
    }
    for (const YamlNode& mount : node["volumes"].children) {
      const std::string& target = mount.IsMap() ? mount["target"].text : mount.text;
      if (mount["type"].text == "tmpfs" && holds_data(target)) {
        service.tmpfs = {.file = file, .line = mount.line};
      }
      if (absl::StrContains(target, "server.properties") ||
          absl::StrContains(target, "/mnt/shared/config")) {
        service.unread = {.file = file, .line = mount.line, .key = "a mounted file"};
      }
    }
  }

  const Surroundings& surroundings_;
  std::map<const YamlNode*, Service> loaded_;
  std::map<std::string, YamlNode> base_files_;
  std::map<std::string, EnvFile> env_files_;
};

}  // namespace

bool IsComposeDocument(const YamlNode& document) {
  if (document["services"].IsMap()) return document.Find("spring") == nullptr;
  return document.IsMap() && std::ranges::any_of(document.children, [](const YamlNode& service) {
           return service["image"].IsScalar() && !service["environment"].IsNull();
         });
}

absl::StatusOr<std::vector<Service>> LoadServices(const std::vector<ComposeDocument>& documents,
                                                  const Surroundings& surroundings) {
  ServiceLoader loader(surroundings);
  std::vector<Service> services;
  std::vector<Service> overlays;
  for (const ComposeDocument& document : documents) {
    const YamlNode& siblings = ServicesOf(document.root);
    if (siblings.children.size() > kMaxBrokers) {
      return BadInput(Origin{.file = document.file, .line = siblings.line}.Where(), ": more than ",
                      kMaxBrokers, " services");
    }
    const bool is_override = absl::StrContains(document.file, ".override.");
    for (const YamlNode& node : siblings.children) {
      if (node.key.starts_with("x-") && &siblings == &document.root) continue;
      ASSIGN_OR_RETURN(Service service, loader.Load(node, document.file, siblings));
      const bool stands_alone = !is_override && (service.image || service.is_built);
      (stands_alone ? services : overlays).push_back(std::move(service));
    }
  }
  std::multimap<std::string, std::size_t> by_name;
  for (std::size_t i = 0; i < services.size(); ++i) by_name.emplace(services[i].name, i);
  for (const Service& overlay : overlays) {
    const auto [first, last] = by_name.equal_range(overlay.name);
    if (first == last) services.push_back(overlay);
    for (auto base = first; base != last; ++base) Overlay(overlay, services[base->second]);
  }
  return services;
}

}  // namespace replicheck::settings
