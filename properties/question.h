// A property of the Kafka model, with what it needs of the search.

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "checker/property.h"
#include "model/kafka/kafka_model.h"
#include "text/options.h"

namespace replicheck::kafka {

using KafkaProperty = Property<KafkaModel>;

struct Question {
  PropertyInfo info;
  Clients clients;
  Observed observed;
  std::vector<Milestone> milestones;
  std::function<KafkaProperty(const Config&)> make;
  std::vector<Setting> settings;  // The options that ask it.
};

// `test(config, state)` says whether it holds or is reached; `conclude(config, run, trace)` says
// what a trace shows.
template <class Test, class Conclude>
Question Ask(const PropertyInfo& info, Test test, Conclude conclude) {
  Question question{.info = info};
  question.settings = {{info.kind == PropertyKind::kGoal ? "goal" : "property", info.name}};
  question.make = [=](const Config& config) {
    KafkaProperty property(info.kind, info.name, info.meaning,
                           [=](const State& state) { return test(config, state); });
    property.conclude = [=](const KafkaRun& run, Trace& trace) { conclude(config, run, trace); };
    return property;
  };
  return question;
}

std::vector<Question> DurabilityQuestions();   // durability.cc
std::vector<Question> ConsistencyQuestions();  // consistency.cc
std::vector<Question> ClientQuestions();       // clients.cc
std::vector<Question> LivenessQuestions();     // liveness.cc
std::vector<Question> GoalQuestions();         // goals.cc

// All of those.
std::vector<Question> BuiltInQuestions();

// The question that --lose asks.
absl::StatusOr<Question> LostOffsetsQuestion(const Options& options, const Config& config);
PropertyInfo LostOffsetsInfo();

// What every search checks about the model itself.
std::vector<KafkaProperty> SelfChecks(const KafkaModel& model);

}  // namespace replicheck::kafka
