#include "model/kafka/config_options.h"

#include <map>

#include "text/status.h"
#include "text/words.h"

namespace replicheck::kafka {
namespace {

constexpr int kMaxWrites = 12;
constexpr std::int64_t kMaxFirstOffset = 1'000'000'000'000'000;  // Exact in JavaScript too.

absl::StatusOr<std::map<std::string, bool>> ReadRuleOverrides(const Options& options) {
  for (const OptionValue& value : options.All("rule")) {
    if (!value.text.starts_with("reject_future_batches")) continue;
    return RefuseOption(
        "rule", value,
        "this rule would change nothing, as the model builds a fetch answer in one step; "
        "drop_stale_fetch_answer is the other half of that fix");
  }
  std::vector<std::string> names;
  for (const RuleInfo& rule : RuleTable()) names.push_back(rule.name);
  return options.Switches("rule", names);
}

absl::Status ReadRelease(const Options& options, Config& config) {
  const auto releases = ReleasesMatching(options.Text("kafka-version", Releases().back().Name()));
  if (!releases.ok())
    return options.Refuse("kafka-version", std::string(releases.status().message()));
  config.version = releases->back();
  ASSIGN_OR_RETURN(const std::string metadata,
                   options.Choice("metadata", MetadataName(DefaultsOf(config.version).metadata),
                                  {"zookeeper", "kraft"}));
  config.metadata = metadata == "kraft" ? Metadata::kKraft : Metadata::kZooKeeper;
  if (!Supports(config.version, config.metadata)) {
    return options.Refuse(
        "metadata", absl::StrCat("not with Kafka ", config.version.Name(),
                                 "; ZooKeeper goes up to 3.9, and KRaft is modelled from 3.3, "
                                 "its first release for production"));
  }
  ASSIGN_OR_RETURN(const bool races, options.Boolean("suspected-races", true));
  ASSIGN_OR_RETURN(config.late_messages, options.Boolean("late-messages", true));
  ASSIGN_OR_RETURN(const auto overrides, ReadRuleOverrides(options));
  ASSIGN_OR_RETURN(config.rules, ResolveRules(config.version, config.metadata, races, overrides));
  return absl::OkStatus();
}

absl::Status ReadTopic(const Options& options, Config& config) {
  const Defaults defaults = DefaultsOf(config.version);
  ASSIGN_OR_RETURN(config.replicas, options.Integer("replicas", 3, 1, kMaxBrokers));
  ASSIGN_OR_RETURN(config.min_isr,
                   options.Integer("min-isr", defaults.min_isr, 1, kMaxBrokers + 1));
  ASSIGN_OR_RETURN(const std::string acks,
                   options.Choice("acks", AcksName(defaults.acks), {"0", "1", "all", "-1"}));
  config.acks = acks == "0" ? Acks::kNone : acks == "1" ? Acks::kLeader : Acks::kAll;
  ASSIGN_OR_RETURN(config.unclean_election,
                   options.Boolean("unclean-election", defaults.unclean_election));
  ASSIGN_OR_RETURN(config.flush_every_write, options.Boolean("flush-every-write", false));
  ASSIGN_OR_RETURN(config.writes, options.Integer("writes", 2, 0, kMaxWrites));
  ASSIGN_OR_RETURN(config.first_offset, options.Integer("first-offset", 0, 0, kMaxFirstOffset));
  return absl::OkStatus();
}

absl::Status ReadFaults(const Options& options, Config& config) {
  const bool names_a_kind = std::ranges::any_of(
      FaultTable(), [&](const FaultInfo& fault) { return options.Has(fault.option); });
  ASSIGN_OR_RETURN(const int total, options.Integer("faults", names_a_kind ? 0 : 2, 0, kMaxFaults));
  int sum = 0;
  for (int kind = 0; kind < kFaultKinds; ++kind) {
    ASSIGN_OR_RETURN(config.fault_limits[kind],
                     options.Integer(FaultTable()[kind].option, total, 0, kMaxFaults));
    sum += config.fault_limits[kind];
  }
  config.max_faults = names_a_kind && !options.Has("faults") ? sum : std::min(total, sum);
  if (config.max_faults > kMaxFaults) {
    return BadInput("the fault options add up to ", sum, "; at most ", kMaxFaults,
                    " are allowed in all");
  }
  for (int& limit : config.fault_limits) limit = std::min(limit, config.max_faults);
  return absl::OkStatus();
}

absl::Status ReadClients(const Options& options, Config& config) {
  ASSIGN_OR_RETURN(config.retries,
                   options.Integer("retries", 1, 0, kMaxRecords - 1 - config.writes));
  const bool by_default = DefaultsOf(config.version).idempotence && config.acks == Acks::kAll;
  ASSIGN_OR_RETURN(config.idempotence, options.Boolean("idempotence", by_default));
  if (config.idempotence && (config.acks != Acks::kAll || config.version < Version{{0, 11}})) {
    return options.Refuse("idempotence", "needs acks=all, and Kafka 0.11 or later");
  }
  ASSIGN_OR_RETURN(config.max_in_flight,
                   options.Integer("max-in-flight", 5, 1, config.idempotence ? 5 : 1000));
  ASSIGN_OR_RETURN(config.read_from_followers, options.Boolean("read-from-followers", false));
  if (config.read_from_followers && config.version < Version{{2, 4}}) {
    return options.Refuse("read-from-followers", "needs Kafka 2.4 or later");
  }
  ASSIGN_OR_RETURN(config.outbox, options.Boolean("outbox", false));
  ASSIGN_OR_RETURN(config.skip_duplicates, options.Boolean("skip-duplicates", false));
  return absl::OkStatus();
}

}  // namespace

const std::array<FaultInfo, kFaultKinds>& FaultTable() {
  static constexpr std::array<FaultInfo, kFaultKinds> kTable = {{
      {"kills", "kill", "The process dies; the page cache survives"},
      {"power-losses", "power loss", "The machine dies; any unflushed tail of the log may be gone"},
      {"disk-wipes", "disk wipe", "The broker comes back empty"},
      {"isolations", "isolation", "A running broker is fenced, or dropped from the ISR"},
      {"leader-moves", "leader move", "Leadership moves inside an unchanged ISR"},
      {"clean-restarts", "clean restart", "A controlled shutdown and a restart"},
  }};
  return kTable;
}

std::vector<OptionSpec> ConfigOptions() {
  const std::string release = "Kafka release";
  const std::string settings = "Settings (by default the release's own)";
  const std::string bounds = "Bounds";
  const std::string clients = "Clients (for the properties that are about them)";
  std::vector<OptionSpec> specs = {
      {"kafka-version", "V", "Such as 0.10, 2.8.0 or 4.1 (default: the newest)", release},
      {"metadata", "zookeeper|kraft", "Default: kraft from 3.3", release},
      {"rule", "NAME=on|off", "Override one rule of the release; see 'list rules'", release, true},
      {"suspected-races", "on|off",
       "Three races in KRaft that lose writes; see docs/history.md (default: on)", release},
      {"late-messages", "on|off",
       "A message may outlive its follower's process or role (default: on)", release},
      {"replicas", "N", "Replication factor, 1 to 5 (default: 3)", settings},
      {"min-isr", "N", "min.insync.replicas", settings},
      {"acks", "0|1|all", "The producer's acks", settings},
      {"unclean-election", "true|false", "unclean.leader.election.enable", settings},
      {"flush-every-write", "true|false", "flush.messages=1", settings},
      {"writes", "N", "Messages that the producer sends, up to 12 (default: 2)", bounds},
      {"first-offset", "N", "The first one's offset; earlier ones are committed (default: 0)",
       bounds},
      {"faults", "N", "Faults of all kinds together (2 if no fault option is given)", bounds},
  };
  for (const FaultInfo& fault : FaultTable())
    specs.push_back({fault.option, "N", fault.help, bounds});
  specs.insert(
      specs.end(),
      {
          {"retries", "N", "Times that a message which may yet arrive is sent again (default: 1)",
           clients},
          {"idempotence", "true|false", "enable.idempotence (default: the release's own)", clients},
          {"max-in-flight", "N", "max.in.flight.requests.per.connection (default: 5)", clients},
          {"read-from-followers", "true|false",
           "Consumers may read from followers (default: false)", clients},
          {"outbox", "true|false",
           "The application resends what was not processed (default: false)", clients},
          {"skip-duplicates", "true|false",
           "The consumer skips ids that it has seen (default: false)", clients},
      });
  return specs;
}

absl::StatusOr<Config> ReadConfig(const Options& options) {
  Config config;
  for (const auto read : {ReadRelease, ReadTopic, ReadFaults, ReadClients}) {
    RETURN_IF_ERROR(read(options, config));
  }
  return config;
}

std::vector<Setting> SettingsOf(const Config& config, const Options& given) {
  const auto word = [](bool value) { return value ? "true" : "false"; };
  std::vector<Setting> settings = {
      {"kafka-version", config.version.Name()},
      {"metadata", MetadataName(config.metadata)},
      {"suspected-races", given.Boolean("suspected-races", true).value_or(true) ? "on" : "off"},
      {"replicas", absl::StrCat(config.replicas)},
      {"min-isr", absl::StrCat(config.min_isr)},
      {"acks", AcksName(config.acks)},
      {"unclean-election", word(config.unclean_election)},
      {"flush-every-write", word(config.flush_every_write)},
      {"writes", absl::StrCat(config.writes)},
      {"first-offset", absl::StrCat(config.first_offset)}};
  if (!config.late_messages) settings.push_back({"late-messages", "off"});
  for (const OptionValue& rule : given.All("rule")) settings.push_back({"rule", rule.text});
  const std::size_t before_faults = settings.size();
  for (const FaultInfo& fault : FaultTable()) {
    if (given.Has(fault.option)) settings.push_back({fault.option, given.Text(fault.option)});
  }
  if (given.Has("faults") || settings.size() == before_faults) {
    settings.push_back({"faults", absl::StrCat(config.max_faults)});
  }
  const auto add_client = [&](bool used, const std::string& name, const std::string& value) {
    if (used) settings.push_back({name, value});
  };
  const Clients& clients = config.clients;
  add_client(clients.retrying_producer, "retries", absl::StrCat(config.retries));
  add_client(clients.retrying_producer && !config.outbox, "idempotence", word(config.idempotence));
  add_client(clients.retrying_producer && !config.outbox, "max-in-flight",
             absl::StrCat(config.max_in_flight));
  add_client(clients.reader, "read-from-followers", word(config.read_from_followers));
  add_client(clients.retrying_producer, "outbox", word(config.outbox));
  add_client(clients.application, "skip-duplicates", word(config.skip_duplicates));
  return settings;
}

std::string BoundsText(const Config& config) {
  const std::string size =
      Counted(config.replicas, "replica") + ", " + Counted(config.writes, "write");
  if (config.max_faults == 0) return size + " and no faults";
  std::vector<std::string> limits;
  int sum = 0;
  for (int kind = 0; kind < kFaultKinds; ++kind) {
    const int limit = config.fault_limits[kind];
    sum += limit;
    if (limit > 0) limits.push_back(Counted(limit, FaultTable()[kind].noun));
  }
  const std::string total = size + " and at most " + Counted(config.max_faults, "fault");
  if (sum == kFaultKinds * config.max_faults) return total + " of any kind";
  if (sum == config.max_faults) return size + " and at most " + Listed(limits);
  return total + ", from among " + Listed(limits);
}

}  // namespace replicheck::kafka
