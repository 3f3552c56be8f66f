#include "properties/kafka/plan.h"

#include "checker/model_task.h"
#include "model/kafka/settings.h"
#include "properties/kafka/caveats.h"
#include "properties/kafka/self_checks.h"
#include "text/words.h"

namespace replicheck::kafka {
namespace {

// Properties that one search can answer.
struct Group {
  Config config;
  Reductions reductions;
  Observed observed;
  std::vector<Milestone> milestones;
  std::vector<PropertySpec> specs;
};

std::vector<Group> GroupProperties(const Check& check, const Reductions& wanted) {
  std::vector<Group> groups;
  for (const PropertySpec& spec : check.asked) {
    Config config = check.config;
    config.clients = spec.clients;
    const Reductions reductions =
        SoundReductions(config, FeaturesOfCheck(config, spec.observed), wanted);
    auto group = std::ranges::find_if(groups, [&](const Group& other) {
      return other.config == config && other.reductions == reductions &&
             other.observed.fair_loops == spec.observed.fair_loops &&
             other.milestones == spec.milestones;
    });
    if (group == groups.end()) {
      group = groups.insert(group, {config, reductions, {}, spec.milestones, {}});
    }
    group->observed = group->observed | spec.observed;
    group->specs.push_back(spec);
  }
  return groups;
}

std::unique_ptr<Task> TaskFor(const Check& check, const Group& group) {
  const KafkaModel model(group.config, group.reductions, group.observed, group.milestones);
  std::vector<KafkaProperty> properties = SelfChecks(model);
  for (const PropertySpec& spec : group.specs) {
    const KafkaProperty plain = spec.make(group.config);
    properties.push_back(plain);
    properties.back().conclude = [plain, model, on_run = check.on_run](const KafkaRun& run,
                                                                       Trace& trace) {
      RequireRunWithoutReductions(model.config(), run);
      plain.conclude(run, trace);
      AddCaveats(model, plain, run, trace);
      if (on_run) on_run(run);
    };
  }
  return MakeTask(model, std::move(properties));
}

std::string ReductionsNote(const Group& group, const Reductions& wanted, bool several_groups) {
  std::vector<std::string> used;
  for (const ReductionInfo& info : ReductionTable()) {
    const bool has_switch = info.switched_by != ReductionInfo::Switch::kNone;
    if (has_switch && group.reductions.*info.field) used.emplace_back(info.name);
  }
  if (used.empty()) {
    used.emplace_back(group.reductions == Reductions{} ? "none" : "only those that have no switch");
  }
  std::vector<std::string> names;
  names.reserve(group.specs.size());
  for (const PropertySpec& spec : group.specs) names.push_back(spec.info.name);
  return absl::StrCat("Shortcuts that keep the answer exact",
                      several_groups ? " for " + Listed(names) : "", ": ", Listed(used), ".",
                      group.observed.fair_loops && wanted.symmetry
                          ? " Symmetry is off, as it is unsound for liveness."
                          : "");
}

std::vector<Setting> SearchSettings(const Reductions& wanted) {
  std::vector<Setting> settings;
  for (const ReductionInfo& info : ReductionTable()) {
    const bool on = wanted.*info.field;
    if (info.switched_by == ReductionInfo::Switch::kOwnOption) {
      settings.push_back({info.name, on ? "on" : "off"});
    } else if (info.switched_by == ReductionInfo::Switch::kReductionOption && !on) {
      settings.push_back({"reduction", absl::StrCat(info.name, "=off")});
    }
  }
  return settings;
}

// Says which of the user's settings have no effect.
void NoteIdleSettings(const Config& config, std::vector<std::string>& notes) {
  if (config.unclean_election && !config.elects_uncleanly()) {
    notes.emplace_back("KRaft ignores unclean.leader.election.enable before Kafka 3.9.");
  }
  if (config.outbox && !config.clients.retrying_producer) {
    notes.emplace_back(
        "The outbox has no bearing on these properties; try --property eventual-delivery.");
  }
}

}  // namespace

Plan PlanOfCheck(const Check& check) {
  const bool exhaustive = check.purpose == Purpose::kExhaustive;
  const Reductions wanted = exhaustive ? check.wanted : ReductionsWithoutSwitch();
  Plan plan{.model = kModelName,
            .revision = kRevision,
            .search_settings = SearchSettings(wanted),
            .bounds = BoundsText(check.config)};
  Config with_all_clients = check.config;
  for (const PropertySpec& spec : check.asked) {
    Config own = check.config;
    own.clients = spec.clients;
    std::vector<Setting> settings = SettingsOf(own, check.given);
    settings.insert(settings.end(), spec.settings.begin(), spec.settings.end());
    plan.questions.push_back({spec.info.name, std::move(settings)});
    with_all_clients.clients = with_all_clients.clients | spec.clients;
  }
  plan.settings = SettingsOf(with_all_clients, check.given);
  if (check.given.Has("lose")) plan.settings.push_back({"lose", check.given.Text("lose")});
  const std::vector<Group> groups = GroupProperties(check, wanted);
  for (const Group& group : groups) {
    plan.tasks.push_back(TaskFor(check, group));
    if (exhaustive) plan.notes.push_back(ReductionsNote(group, wanted, groups.size() > 1));
  }
  NoteIdleSettings(with_all_clients, plan.notes);
  return plan;
}

}  // namespace replicheck::kafka
