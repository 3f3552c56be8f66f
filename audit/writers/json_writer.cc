#include "audit/settings/present_state.h"
#include "audit/writers/summary.h"
#include "audit/writers/wording.h"
#include "audit/writers/writers.h"
#include "report/format/json.h"
#include "report/trace/trace_json.h"

namespace replicheck::audit {
namespace {

using report::ArrayOf;
using report::Json;
using report::OrNull;

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json MixJson(const Mix& mix) {
  Json json = Json::object();
  for (const kafka::FaultInfo& info : kafka::kFaults) {
    if (IsDemandable(info) || mix[info.fault] > 0) json[info.option] = mix[info.fault];
  }
  return json;
}

Json LossJson(const Loss& loss) {
  return {{"text", MixText(loss.mix)},
          {"faults", MixJson(loss.mix)},
          {"trace", report::TraceToJson(loss.ToTrace())}};
}

Json LossOrNull(const std::optional<Loss>& loss) { return loss ? LossJson(*loss) : Json(); }

Json LevelJson(const std::optional<kafka::Level>& level) {
  return level ? Json(level->Name()) : Json();
}

Json SubjectJson(const Subject& subject) {
  return {{"replication_factor", OrNull(subject.replicas)},
          {"min_insync_replicas", OrNull(subject.min_isr)},
          {"acks", subject.acks ? Json(kafka::AcksName(*subject.acks)) : Json()},
          {"unclean_leader_election", OrNull(subject.unclean_election)},
          {"flush_every_write", subject.flush_every_write},
          {"kafka_version", OrNull(subject.version)},
          {"metadata", subject.metadata ? Json(kafka::MetadataName(*subject.metadata)) : Json()},
          {"elr", OrNull(subject.elr)},
          {"ephemeral_storage", subject.ephemeral_storage},
          {"metadata_version", LevelJson(subject.metadata_version)},
          {"protocol_version", LevelJson(subject.protocol_version)},
          {"message_format", LevelJson(subject.message_format)}};
}

Json ChecksJson(const Cases& cases) {
  return ArrayOf(cases,
                 [](const Case& one) { return ArrayOf(one.Settings(), report::SettingJson); });
}

Json CureJson(const Subject& subject, const Cure& cure) {
  Json changes = Json::object();
  for (const Change& change : cure.changes) {
    const settings::SettingNames& names = settings::NamesOf(change.setting);
    changes[*names.option != 0 ? names.option : "ephemeral-storage"] = change.value;
  }
  return {{"text", CureText(subject, cure)},
          {"changes", std::move(changes)},
          {"brokers_may_be_down", cure.spare_brokers},
          {"checks", ChecksJson(cure.checked)}};
}

Json MarginJson(const Margin& margin) {
  return {{"survives", OrNull(margin.survives)},
          {"smallest_losses", ArrayOf(margin.smallest, LossJson)},
          {"complete", margin.complete}};
}

Json WritesJson(int writes) { return writes == kAnyWrites ? Json("unlimited") : Json(writes); }

Json WritesSurvived(const Judgement& judgement) {
  return judgement.standing == Standing::kSurvives ? WritesJson(judgement.writes) : Json();
}

Json GroupJson(const Group& group) {
  Json scenarios = Json::object();
  Json writes = Json::object();
  Json losses = Json::object();
  for (const Demand& demand : ScenarioDemands()) {
    const Judgement& cell = group.scorecard.In(demand.scenario);
    scenarios[demand.scenario] = CellName(cell);
    writes[demand.scenario] = WritesSurvived(cell);
    if (cell.loss) losses[demand.scenario] = LossJson(*cell.loss);
  }
  Json demanded = Json::array();
  for (const std::size_t scenario : group.gate.scenarios)
    demanded.push_back(ScenarioDemands()[scenario].scenario);
  const Layout layout =
      SpreadOver(group.subject.zones, group.subject.placement, group.subject.replicas.value_or(0));
  return {{"settings", SubjectJson(group.subject)},
          {"demand",
           {{"text", group.gate.Text()},
            {"faults", group.gate.faults.total},
            {"limits", MixJson(group.gate.faults.limits)},
            {"scenarios", demanded},
            {"spare", group.gate.spare}}},
          {"verdict", StandingName(group.judgement.standing)},
          {"text", VerdictText(group)},
          {"rank", group.rank},
          {"scenarios", scenarios},
          {"brokers_may_be_down", OrNull(group.scorecard.spare_brokers)},
          {"zones_may_be_down", OrNull(group.scorecard.spare_zones)},
          {"zones", layout.empty() ? Json() : Json(layout)},
          {"weaknesses", group.Weaknesses()},
          {"broken", group.judgement.loss ? Json(group.judgement.broken.Text()) : Json()},
          {"assumptions", Assumptions(group)},
          {"loss", LossOrNull(group.judgement.loss)},
          {"margin", group.margin ? MarginJson(*group.margin) : Json()},
          {"cures", ArrayOf(group.cures.found,
                            [&](const Cure& cure) { return CureJson(group.subject, cure); })},
          {"cures_complete", group.cures.complete || !group.judgement.fails()},
          {"suspected_race", LossOrNull(group.race)},
          {"suspected_races_unsettled", group.races_unsettled},
          {"scenario_losses", losses},
          {"scenario_writes", writes},
          {"writes", WritesSurvived(group.judgement)}};
}

Json AuditedTopicJson(const Report& report, const AuditedTopic& topic) {
  const Group& group = report.GroupOf(topic);
  return {{"topic", TextOrNull(topic.stated.name)},
          {"cluster", TextOrNull(topic.stated.cluster)},
          {"file", topic.stated.origin.file},
          {"line", topic.stated.origin.line},
          {"verdict", StandingName(group.judgement.standing)},
          {"margin", group.margin ? OrNull(group.margin->survives) : Json()},
          {"waiver", topic.waiver ? Json(topic.waiver->reason) : Json()},
          {"in_baseline", topic.in_baseline},
          {"state", PresentStateJson(topic.stated)},
          {"about", TextOrNull(topic.stated.about)},
          {"group", topic.group}};
}

Json NamesJson(const Report& report, const std::vector<std::size_t>& topics) {
  return ArrayOf(topics,
                 [&](std::size_t topic) { return Json(TopicName(report.topics[topic].stated)); });
}

Json InstructionJson(const Instruction& instruction) {
  return {{"text", instruction.text},
          {"commands", ArrayOf(instruction.commands,
                               [](const ToolCommand& command) { return Json(command.text); })},
          {"files", ArrayOf(instruction.files,
                            [](const PlanFile& file) {
                              return Json{{"name", file.name}, {"contents", file.contents}};
                            })},
          {"edits", ArrayOf(instruction.edits, [](const FileEdit& edit) {
             return Json{{"file", edit.place.file}, {"line", edit.place.line}, {"text", edit.text}};
           })}};
}

Json PlanJson(const Report& report) {
  Json plan = Json::array();
  for (const Action& action : report.plan.actions) {
    Json gains = Json::object();
    for (const auto& [aim, count] : action.gains) gains[Outcome::NameOf(aim)] = count;
    plan.push_back({{"text", ActionTitle(report, action)},
                    {"changes", action.remedy.Changes()},
                    {"topics", ArrayOf(action.changed,
                                       [&](const auto& topic) {
                                         return Json(TopicName(report.topics[topic.first].stated));
                                       })},
                    {"mends", NamesJson(report, action.mended)},
                    {"gains", gains},
                    {"price", ActionPrice(report, action)},
                    {"brokers_may_be_down", std::max(action.spare_brokers, 0)},
                    {"steps", ArrayOf(report.instructions[plan.size()], InstructionJson)},
                    {"checks", ChecksJson(action.checked)}});
  }
  return plan;
}

Json RareFindingJson(const RareFinding& finding) {
  return {{"text", finding.text},
          {"loss", finding.example == nullptr ? Json() : LossJson(*finding.example)}};
}

}  // namespace

Json PresentStateJson(const settings::Topic& topic) {
  const std::optional<settings::PresentState> state = settings::PresentStateOf(topic);
  if (!state) return {};
  return {{"text", state->Text()},
          {"partitions", state->partitions},
          {"no_leader", state->leaderless},
          {"below_min_isr", state->below_min_isr},
          {"out_of_sync", state->out_of_sync},
          {"moving", state->moving}};
}

std::string AuditJson(const Report& report) {
  constexpr std::array kVerdicts = {"holds", "violated", "undecided", "incomplete"};
  const Json json = {{"schema", 1},
                     {"verdict", kVerdicts.at(static_cast<std::size_t>(report.exit_code()))},
                     {"property", kProperty},
                     {"writes", WritesJson(report.writes)},
                     {"bounds", BoundsText(report)},
                     {"outside_the_model", OutsideTheModel()},
                     {"checks", report.searches},
                     {"seconds", report.seconds},
                     {"warnings", report.warnings},
                     {"skipped", report.skipped},
                     {"topics", ArrayOf(report.topics,
                                        [&](const AuditedTopic& topic) {
                                          return AuditedTopicJson(report, topic);
                                        })},
                     {"groups", ArrayOf(report.groups, GroupJson)},
                     {"scorecard_writes", kCellWrites},
                     {"apart", ArrayOf(RareFindings(report), RareFindingJson)},
                     {"plan", PlanJson(report)},
                     {"unplanned", NamesJson(report, report.plan.unplanned)},
                     {"still_failing", NamesJson(report, report.plan.still_failing)}};
  return report::Dump(json, 1) + "\n";
}

}  // namespace replicheck::audit
