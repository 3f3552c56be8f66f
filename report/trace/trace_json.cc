#include "report/trace/trace_json.h"

#include <algorithm>
#include <limits>

#include "report/trace/story.h"
#include "text/status.h"
#include "text/words.h"

namespace replicheck::report {
namespace {

// Small enough that sums and differences of offsets and spans cannot overflow.
constexpr std::int64_t kLargestOffset = std::numeric_limits<std::int64_t>::max() / 4;
constexpr int kLargestInt = std::numeric_limits<int>::max();

Json FactJson(const Fact& fact) { return {{"name", fact.name}, {"value", ValueJson(fact)}}; }

Json CellJson(const Cell& cell) {
  return {{"offset", cell.offset},
          {"span", cell.span},
          {"label", cell.label},
          {"epoch", cell.epoch},
          {"mark", MarkName(cell.mark)}};
}

Json PartyJson(const Party& party) {
  Json log;
  if (party.log) {
    log = {{"cells", ArrayOf(party.log->cells, CellJson)},
           {"leo", party.log->leo},
           {"hw", OrNull(party.log->hw)}};
  }
  return {{"name", party.name},
          {"up", party.up},
          {"badges", party.badges},
          {"log", log},
          {"facts", ArrayOf(party.facts, FactJson)}};
}

Json ArrowJson(const Arrow& arrow) {
  return {{"from", arrow.from}, {"to", arrow.to}, {"label", arrow.label}, {"lost", arrow.lost}};
}

Json StepJson(const Step& step) {
  return {{"action", step.action},
          {"arguments", ArrayOf(step.arguments, FactJson)},
          {"text", step.text},
          {"actor", step.actor},
          {"fault", step.fault},
          {"arrows", ArrayOf(step.arrows, ArrowJson)},
          {"after", ArrayOf(step.after, PartyJson)}};
}

// A place in the document. A read of the wrong type gives a harmless value and records the error,
// so that the readers below need no checks of their own.
class Field {
 public:
  Field(const Json& json, std::string path, absl::Status& first_error)
      : json_(json), path_(std::move(path)), first_error_(first_error) {}

  const Json& json() const { return json_; }

  bool Require(bool condition, const std::string& problem) const {
    if (!condition && first_error_.ok()) first_error_ = BadInput(path_, " ", problem);
    return condition;
  }

  Field operator[](const char* key) const {
    static const Json missing;
    const bool present = Require(json_.is_object(), "must be an object") && json_.contains(key);
    Field field(present ? json_[key] : missing, absl::StrCat(path_, path_.empty() ? "" : ".", key),
                first_error_);
    field.Require(present, "is missing");
    return field;
  }

  std::string Text() const {
    return Require(json_.is_string(), "must be a string") ? json_.get<std::string>() : "";
  }

  bool Flag() const {
    return Require(json_.is_boolean(), "must be true or false") && json_.get<bool>();
  }

  template <class Integer>
  Integer Number(Integer least, Integer most) const {
    const bool whole = json_.is_number_unsigned()
                           ? std::in_range<std::int64_t>(json_.get<std::uint64_t>())
                           : json_.is_number_integer();
    const std::int64_t value = whole ? json_.get<std::int64_t>() : 0;
    if (whole && value >= least && value <= most) return static_cast<Integer>(value);
    Require(false, absl::StrCat("must be a whole number from ", least, " to ", most));
    return least;
  }

  std::int64_t Offset() const { return Number(-kLargestOffset, kLargestOffset); }

  template <class Enum>
  Enum OneOf(Enum last, std::string (*name_of)(Enum)) const {
    std::vector<std::string> names;
    for (int value = 0; value <= static_cast<int>(last); ++value) {
      if (names.emplace_back(name_of(Enum{value})) == Text()) return Enum{value};
    }
    Require(false, "must be " + Listed(names, "or"));
    return last;
  }

  template <class Read>
  auto List(Read read) const {
    std::vector<std::invoke_result_t<Read, const Field&>> items;
    if (!Require(json_.is_array(), "must be a list")) return items;
    for (std::size_t i = 0; i < json_.size() && first_error_.ok(); ++i) {
      items.push_back(
          std::invoke(read, Field(json_[i], absl::StrCat(path_, "[", i, "]"), first_error_)));
    }
    return items;
  }

 private:
  const Json& json_;
  std::string path_;
  absl::Status& first_error_;
};

Fact ReadFact(const Field& field) {
  Fact fact{.name = field["name"].Text()};
  const Field value = field["value"];
  if (value.json().is_boolean()) {
    fact.value = value.Flag();
  } else if (value.json().is_number()) {
    using Limits = std::numeric_limits<std::int64_t>;
    fact.value = value.Number(Limits::min(), Limits::max());
  } else if (value.json().is_array()) {
    fact.value = value.List(&Field::Text);
  } else {
    fact.value = value.Text();
  }
  return fact;
}

Cell ReadCell(const Field& field) {
  return {.offset = field["offset"].Offset(),
          .span = field["span"].Number<std::int64_t>(0, kLargestOffset),
          .label = field["label"].Text(),
          .epoch = field["epoch"].Number(-kLargestInt, kLargestInt),
          .mark = field["mark"].OneOf(Cell::Mark::kDiffers, MarkName)};
}

Party ReadParty(const Field& field) {
  Party party{.name = field["name"].Text(),
              .up = field["up"].Flag(),
              .badges = field["badges"].List(&Field::Text),
              .facts = field["facts"].List(ReadFact)};
  if (const Field log = field["log"]; !log.json().is_null()) {
    LogView view{.cells = log["cells"].List(ReadCell), .leo = log["leo"].Offset()};
    if (!log["hw"].json().is_null()) view.hw = log["hw"].Offset();
    party.log = view;
  }
  return party;
}

Arrow ReadArrow(const Field& field) {
  return {field["from"].Text(), field["to"].Text(), field["label"].Text(), field["lost"].Flag()};
}

Step ReadStep(const Field& field, const Snapshot& start) {
  Step step{.action = field["action"].Text(),
            .arguments = field["arguments"].List(ReadFact),
            .text = field["text"].Text(),
            .actor = field["actor"].Text(),
            .fault = field["fault"].Flag(),
            .arrows = field["arrows"].List(ReadArrow),
            .after = field["after"].List(ReadParty)};
  field["after"].Require(std::ranges::equal(step.after, start, {}, &Party::name, &Party::name),
                         "must list the same parties as start");
  return step;
}

}  // namespace

Json TraceToJson(const Trace& trace) {
  return {{"model", trace.model},
          {"settings", ArrayOf(trace.settings, SettingJson)},
          {"property", trace.property},
          {"meaning", trace.meaning},
          {"kind", KindName(trace.kind)},
          {"faults", trace.faults},
          {"lost_offsets", trace.lost_offsets},
          {"conclusion", trace.conclusion},
          {"caveats", trace.caveats},
          {"loop_start", OrNull(trace.loop_start)},
          {"start", ArrayOf(trace.start, PartyJson)},
          {"steps", ArrayOf(trace.steps, StepJson)}};
}

absl::StatusOr<Trace> TraceFromJson(const Json& json) {
  absl::Status error;
  const Field root(json, "", error);
  Trace trace{.model = root["model"].Text(),
              .settings = root["settings"].List([](const Field& f) {
                return Setting{f["name"].Text(), f["value"].Text()};
              }),
              .property = root["property"].Text(),
              .meaning = root["meaning"].Text(),
              .kind = root["kind"].OneOf(Trace::Kind::kRandomRun, KindName),
              .start = root["start"].List(ReadParty),
              .faults = root["faults"].Number(0, kLargestInt),
              .lost_offsets = root["lost_offsets"].List(&Field::Offset),
              .conclusion = root["conclusion"].List(&Field::Text),
              .caveats = root["caveats"].List(&Field::Text)};
  trace.steps = root["steps"].List([&](const Field& f) { return ReadStep(f, trace.start); });
  const Field loop = root["loop_start"];
  if (trace.kind == Trace::Kind::kLasso) {
    trace.loop_start = loop.Number(0, StepCount(trace) - 1);
  } else {
    loop.Require(loop.json().is_null(), "must be null unless kind is lasso");
  }
  RETURN_IF_ERROR(error);
  return trace;
}

}  // namespace replicheck::report
