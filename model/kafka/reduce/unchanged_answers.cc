#include "model/kafka/reduce/unchanged_answers.h"

#include "model/kafka/protocol/limits.h"

namespace replicheck::kafka {

ReductionInfo UnchangedAnswersInfo() {
  return {.name = "unchanged-answers",
          .field = &Reductions::unchanged_answers,
          .switched_by = ReductionInfo::Switch::kNone,
          .sound_with = (Release1Features() | Revision2Features() | FaultLimitFeatures()) -
                        Features{"broker views"}};
}

bool RewrittenAnswersCanHarm(const Config& config) {
  const int records = LimitsWithin(config, config.max_faults).records - config.base();
  const bool deposes =
      config.fault_limits[Fault::kLeaderMove] > 0 || config.fault_limits[Fault::kIsolation] > 0;
  const int least_faults = config.rules.reject_future_batches ? 2 : 1;
  return config.takes_rewritten_answers() && records >= 4 && config.replicas >= 3 && deposes &&
         config.max_faults >= least_faults;
}

void NarrowToUnchangedAnswers(Config& config) {
  if (!RewrittenAnswersCanHarm(config)) config.rules.answer_read_when_sent = false;
}

}  // namespace replicheck::kafka
