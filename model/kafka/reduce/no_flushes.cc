#include "model/kafka/reduce/no_flushes.h"

namespace replicheck::kafka {
namespace {

bool WipesAreFree(const Config& config) { return !config.has_own_limit(Fault::kDiskWipe); }

}  // namespace

ReductionInfo NoFlushesInfo() {
  return {.name = "no-flushes",
          .field = &Reductions::no_flushes,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = LossFeatures() - Features{"log-holes"},
          .needs = WipesAreFree,
          .only_for_proofs = true};
}

void ForgetFlushes(const Config& config, State& state) {
  for (int i = 0; i < config.broker_count(); ++i) state.brokers.values[i].flushed = 0;
}

}  // namespace replicheck::kafka
