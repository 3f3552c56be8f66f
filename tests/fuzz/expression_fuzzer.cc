#include <cstdint>
#include <cstdlib>
#include <string>

#include "checker/random_run.h"
#include "model/kafka/settings.h"
#include "properties/kafka/expression/expression.h"
#include "properties/kafka/expression/own_properties.h"

namespace replicheck::expression {
namespace {

kafka::Config FuzzedConfig() {
  Options options;
  options.Add("replicas", "2");
  options.Add("acks", "0");
  options.Add("kills", "2");
  options.Add("first-offset", "1000000000000000");
  return kafka::ReadConfig(options).value();
}

void EvaluateEverywhere(const Expression& expression, std::uint64_t seed) {
  static const kafka::KafkaModel model(FuzzedConfig());
  const kafka::KafkaRun run = RandomRunOf(model, {.seed = seed, .max_steps = 12});
  for (const kafka::State& state : run.states) {
    const Value value = Evaluator{model.config(), state}.Evaluate(expression.root);
    if (value != 0 && value != 1 && value != kNoValue) std::abort();
  }
  if (Explain(expression, model.config(), run.states.back()).empty()) std::abort();
}

// What a trace saves must ask the same question again.
void AskTwice(const std::string& option, const std::string& text) {
  Options options;
  options.Add(option, text);
  const auto asked = OwnProperties(options, {});
  if (!asked.ok()) return;
  options.Set(option, asked->front().settings.front().value);
  const auto again = OwnProperties(options, {});
  if (!again.ok() || again->front().info.name != asked->front().info.name) std::abort();
}

}  // namespace
}  // namespace replicheck::expression

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace replicheck::expression;
  const std::string text(data, data + size);
  AskTwice("invariant", text);
  if (const auto expression = Compile(text); expression.ok()) {
    EvaluateEverywhere(*expression, size);
    AskTwice("find", text);
  }
  return 0;
}
