// From options to searches of the Kafka model.

#include <map>

#include "checker/model_task.h"
#include "model/kafka/config_options.h"
#include "model/kafka/reductions.h"
#include "properties/explain.h"
#include "properties/expression/questions.h"
#include "properties/families.h"
#include "properties/question.h"
#include "text/status.h"
#include "text/words.h"

namespace replicheck {
namespace kafka {
namespace {

const std::map<std::string, bool Reductions::*>& ReductionNames() {
  static const std::map<std::string, bool Reductions::*> names = {
      {"dead-fields", &Reductions::dead_fields},
      {"epoch-ranks", &Reductions::epoch_ranks},
      {"epoch-order", &Reductions::epoch_order},
      {"late-fetches", &Reductions::late_fetches},
      {"lesser-faults", &Reductions::lesser_faults}};
  return names;
}

absl::StatusOr<Reductions> ReadReductions(const Options& options) {
  std::vector<std::string> names = {"all"};
  for (const auto& entry : ReductionNames()) names.push_back(entry.first);
  ASSIGN_OR_RETURN(const auto switches, options.Switches("reduction", names));
  const bool by_default = !switches.contains("all") || switches.at("all");
  Reductions reductions;
  for (const auto& [name, field] : ReductionNames()) {
    reductions.*field = switches.contains(name) ? switches.at(name) : by_default;
  }
  ASSIGN_OR_RETURN(reductions.symmetry, options.Boolean("symmetry", true));
  return reductions;
}

absl::Status AddBuiltIn(const Options& options, const std::string& option,
                        std::vector<Question>& asked) {
  std::vector<Question> offered = BuiltInQuestions();
  std::erase_if(offered, [&](const Question& q) { return q.settings.front().name != option; });
  std::vector<std::string> names;
  names.reserve(offered.size());
  for (const Question& question : offered) names.push_back(question.info.name);
  ASSIGN_OR_RETURN(const auto chosen, options.Choices(option, names));
  for (const std::string& name : chosen) {
    asked.push_back(offered[std::ranges::find(names, name) - names.begin()]);
  }
  return absl::OkStatus();
}

constexpr std::array kAskingOptions = {"property", "goal", "invariant", "find"};

bool AsksOnlyForLostOffsets(const Options& options) {
  return std::ranges::all_of(kAskingOptions, [&](const char* name) {
    return std::ranges::all_of(options.All(name), [&](const OptionValue& value) {
      return name == std::string("property") && value.text == LostOffsetsInfo().name;
    });
  });
}

absl::StatusOr<std::vector<Question>> ReadQuestions(Options options, const Config& config) {
  if (options.Has("lose")) {
    if (!AsksOnlyForLostOffsets(options)) {
      return options.Refuse(
          "lose", "checks only lost-offsets, so it cannot go with other properties or goals");
    }
    ASSIGN_OR_RETURN(const Question question, LostOffsetsQuestion(options, config));
    return std::vector{question};
  }
  if (options.Text("property") == LostOffsetsInfo().name) {
    return options.Refuse("property", "name the offsets with --lose, such as --lose 14,15");
  }
  if (AsksOnlyForLostOffsets(options)) {
    for (const char* name : {"replica-consistency", "committed-durability", "acked-durability"}) {
      options.Add("property", name);
    }
  }
  std::vector<Question> asked;
  RETURN_IF_ERROR(AddBuiltIn(options, "property", asked));
  RETURN_IF_ERROR(AddBuiltIn(options, "goal", asked));
  std::vector<PropertyInfo> built_in = {LostOffsetsInfo()};
  for (const Question& question : BuiltInQuestions()) built_in.push_back(question.info);
  ASSIGN_OR_RETURN(const auto own, expression::ExpressionQuestions(options, built_in));
  asked.insert(asked.end(), own.begin(), own.end());
  return asked;
}

// Questions that one search can answer.
struct Group {
  Config config;
  bool liveness;
  std::vector<Milestone> milestones;
  std::vector<Question> questions;
};

std::vector<Group> GroupQuestions(const Config& base, Reductions wanted,
                                  const std::vector<Question>& asked) {
  std::vector<Group> groups;
  for (const Question& question : asked) {
    const bool liveness = question.info.kind == PropertyKind::kSettles;
    Config config = base;
    config.clients = question.clients;
    config.observed = question.observed;
    config.reductions = SoundReductions(config, wanted, liveness || !question.milestones.empty());
    // Fairness is promised to each broker by name, which symmetry would blur.
    config.reductions.symmetry &= !liveness;
    auto group = std::ranges::find_if(groups, [&](const Group& other) {
      return other.config.clients == config.clients &&
             other.config.reductions == config.reductions && other.liveness == liveness &&
             other.milestones == question.milestones;
    });
    if (group == groups.end())
      group = groups.insert(group, {config, liveness, question.milestones, {}});
    group->config.observed = group->config.observed | question.observed;
    group->questions.push_back(question);
  }
  return groups;
}

std::unique_ptr<Task> TaskFor(const Group& group) {
  const KafkaModel model(group.config, group.milestones);
  std::vector<KafkaProperty> properties = SelfChecks(model);
  for (const Question& question : group.questions) {
    const KafkaProperty plain = question.make(group.config);
    properties.push_back(plain);
    properties.back().conclude = [plain, config = group.config](const KafkaRun& run, Trace& trace) {
      RequireRunWithoutReductions(config, run);
      plain.conclude(run, trace);
      AddCaveats(config, plain, run, trace);
    };
  }
  return MakeTask(model, std::move(properties));
}

std::string ReductionsNote(const Group& group, const Reductions& wanted, bool several) {
  std::vector<std::string> used;
  if (group.config.reductions.symmetry) used.emplace_back("symmetry");
  for (const auto& [name, field] : ReductionNames()) {
    if (group.config.reductions.*field) used.push_back(name);
  }
  std::vector<std::string> names;
  names.reserve(group.questions.size());
  for (const Question& question : group.questions) names.push_back(question.info.name);
  return absl::StrCat(
      "Shortcuts that keep the answer exact", several ? " for " + Listed(names) : "", ": ",
      used.empty() ? "none" : Listed(used), ".",
      group.liveness && wanted.symmetry ? " Symmetry is off, as it is unsound for liveness." : "");
}

absl::StatusOr<Plan> PlanKafka(const Options& options, Purpose purpose) {
  ASSIGN_OR_RETURN(const Config config, ReadConfig(options));
  ASSIGN_OR_RETURN(Reductions wanted, ReadReductions(options));
  if (purpose == Purpose::kSingleRuns) wanted = {};
  ASSIGN_OR_RETURN(const std::vector<Question> asked, ReadQuestions(options, config));

  Plan plan{.bounds = BoundsText(config)};
  plan.search_settings.push_back({"symmetry", wanted.symmetry ? "on" : "off"});
  for (const auto& [name, field] : ReductionNames()) {
    if (!(wanted.*field)) plan.search_settings.push_back({"reduction", name + "=off"});
  }
  Config with_all_clients = config;
  for (const Question& question : asked) {
    Config own = config;
    own.clients = question.clients;
    std::vector<Setting> settings = SettingsOf(own, options);
    settings.insert(settings.end(), question.settings.begin(), question.settings.end());
    plan.questions.push_back({question.info.name, std::move(settings)});
    with_all_clients.clients.retrying_producer |= own.clients.retrying_producer;
    with_all_clients.clients.reader |= own.clients.reader;
    with_all_clients.clients.application |= own.clients.application;
  }
  plan.settings = SettingsOf(with_all_clients, options);
  if (options.Has("lose")) plan.settings.push_back({"lose", options.Text("lose")});
  const std::vector<Group> groups = GroupQuestions(config, wanted, asked);
  for (const Group& group : groups) {
    plan.tasks.push_back(TaskFor(group));
    if (purpose == Purpose::kExhaustive)
      plan.notes.push_back(ReductionsNote(group, wanted, groups.size() > 1));
  }
  if (config.unclean_election && !config.elects_uncleanly()) {
    plan.notes.emplace_back("KRaft ignores unclean.leader.election.enable before Kafka 3.9.");
  }
  if (config.outbox && !with_all_clients.clients.retrying_producer) {
    plan.notes.emplace_back(
        "The outbox has no bearing on these properties; try --property eventual-delivery.");
  }
  return plan;
}

void OverrideKafka(Options& base, const Options& overrides) {
  if (overrides.Has("lose")) {
    for (const char* name : kAskingOptions) base.Erase(name);
  } else if (!AsksOnlyForLostOffsets(overrides)) {
    base.Erase("lose");
  }
  // A new version brings its own mode, if it lacks the old one.
  if (const auto releases = ReleasesMatching(overrides.Text("kafka-version")); releases.ok()) {
    const Metadata old = base.Text("metadata") == "kraft" ? Metadata::kKraft : Metadata::kZooKeeper;
    if (!Supports(releases->back(), old)) base.Erase("metadata");
  }
  Options merged = overrides;
  for (const char* name : {"rule", "reduction"}) {
    merged.Erase(name);
    for (const OptionValue& value : overrides.All(name)) base.Add(name, value.text, value.origin);
  }
  base.Override(merged);
}

}  // namespace

std::vector<Question> BuiltInQuestions() {
  std::vector<Question> all;
  for (const auto some : {ConsistencyQuestions, DurabilityQuestions, ClientQuestions,
                          LivenessQuestions, GoalQuestions}) {
    std::ranges::move(some(), std::back_inserter(all));
  }
  return all;
}

}  // namespace kafka

ModelFamily KafkaFamily() {
  ModelFamily family{.name = "kafka",
                     .options = kafka::ConfigOptions(),
                     .plan = kafka::PlanKafka,
                     .override_with = kafka::OverrideKafka};
  std::ranges::move(SharedModelOptions(), std::back_inserter(family.options));
  std::ranges::move(expression::ExpressionOptions(), std::back_inserter(family.options));
  const std::string group = "What to check";
  family.options.insert(
      family.options.end(),
      {{"goal", "NAME", "Show the simplest run that reaches a built-in goal", group, true},
       {"lose", "N,N...", "Look only for a run that loses just these, such as 14,15", group},
       {"reduction", "NAME=on|off",
        "dead-fields, epoch-ranks, epoch-order, late-fetches, lesser-faults or all (default: on)",
        "Search", true}});
  return family;
}

}  // namespace replicheck
