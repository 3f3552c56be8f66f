#include "model/kafka/reduce/unchanged_answers.h"

#include "model/kafka/protocol/limits.h"

namespace replicheck::kafka {

ReductionInfo UnchangedAnswersInfo() {
  return {.name = "unchanged-answers",
          .field = &Reductions::unchanged_answers,
          .switched_by = ReductionInfo::Switch::kNone,
          .owes = Owes::kArrivalCommutes,
          .needs = [](const Config& config, const Observed& observed) {
            // An answer that outlasts an epoch is flushed later than a prompt one would be.
            return !observed.broker_views &&
                   GUARD(!(config.rules.skip_same_leader && config.flush_lags()));
          }};
}

bool RewrittenAnswersCanHarm(const Config& config) {
  const int records = LimitsWithin(config, config.max_faults).records - config.base();
  const bool deposes = config.allows(Fault::kLeaderMove) || config.allows(Fault::kIsolation) ||
                       config.allows(Fault::kZoneCut) || config.operations.requests() > 0;
  const int least_faults = config.always(&Rules::reject_future_batches) ? 2 : 1;
  const bool too_few = GUARD(records < 4 || config.broker_count() < 3 || !deposes ||
                             UpsetsWithin(config, config.max_faults) < least_faults);
  return config.takes_rewritten_answers() && !too_few;
}

void NarrowToUnchangedAnswers(Config& config) {
  if (!RewrittenAnswersCanHarm(config)) config.SwitchOff(&Rules::answer_read_when_sent);
}

}  // namespace replicheck::kafka
