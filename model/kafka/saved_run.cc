#include "model/kafka/saved_run.h"

#include "checker/plan.h"
#include "checker/replay.h"
#include "model/kafka/describe/wording.h"
#include "model/kafka/kafka_model.h"
#include "model/kafka/protocol/fault_budget.h"
#include "model/kafka/settings.h"
#include "text/status.h"

namespace replicheck::kafka {

absl::StatusOr<SavedRun> RunOfTrace(const Trace& trace) {
  if (trace.model != kModelName) return BadInput("the trace is not one of the Kafka model");
  SavedRun saved;
  Options options = OptionsOf(trace.settings, "the trace");
  if (!options.Has(kRevisionOption)) options.Set(kRevisionOption, "1");
  ASSIGN_OR_RETURN(saved.config, ReadConfig(options));
  saved.config = WithinFaults(saved.config, kMaxFaults);
  // The clients that took part show in the trace itself.
  const auto consumer_has = [&](const std::string& fact) {
    const auto consumer = std::ranges::find(trace.start, "consumer", &Party::name);
    return consumer != trace.start.end() && FindFact(consumer->facts, fact) != nullptr;
  };
  saved.config.clients = {.retrying_producer = options.Has("retries"),
                          .reader = consumer_has("read"),
                          .offset_watcher = consumer_has("latest_offset"),
                          .application = consumer_has("position")};
  // So does a property that reads the zones, as every broker then shows its zone.
  const auto last = std::ranges::find(
      trace.start, BrokerName(BrokerId(saved.config.broker_count())), &Party::name);
  saved.config.zones_are_read = last != trace.start.end() && !last->badges.empty() &&
                                last->badges.front().starts_with("zone");
  std::vector<Run<KafkaModel>> runs;
  if (const auto flaw = FollowTrace(KafkaModel(saved.config), trace, runs)) {
    return BadInput("the trace is not a run of the model: ", *flaw);
  }
  saved.run = runs.front();
  return saved;
}

}  // namespace replicheck::kafka
