#include "model/kafka/reduce/idle_versions.h"

#include <algorithm>

namespace replicheck::kafka {

ReductionInfo IdleVersionsInfo() {
  return {.name = "idle-versions",
          .field = &Reductions::idle_versions,
          .switched_by = ReductionInfo::Switch::kReductionOption,
          .sound_with = (LossFeatures() | Features{"more than losses", "offset watcher"}),
          .only_for_proofs = true,
          .builds_on = &Reductions::epoch_order};
}

void RemoveIdleVersions(const Config& config, State& state) {
  const BrokerId id = state.acting_leader();
  if (id == kNobody) return;
  Broker& leader = state.broker(id);
  // With race B it also acts on the version that its ISR is from.
  const int first_idle = leader.isr_versions_behind + (config.repeats_known_isr() ? 1 : 0);
  int kept = std::max(first_idle, 1);
  if (leader.unread_versions >= kept) {
    for (int age = kept; age < leader.unread_versions; ++age) {
      const BrokerSet unfenced = state.backlog[age - 1].unfenced_since;
      if (!unfenced.empty()) state.backlog[kept++ - 1] = {0, kNobody, leader.isr, unfenced};
    }
    leader.unread_versions = kept;
  }
  if (first_idle == 0 && kept == 1 && state.controller.unfenced_since.empty()) {
    leader.unread_versions = 0;
  }
}

}  // namespace replicheck::kafka
