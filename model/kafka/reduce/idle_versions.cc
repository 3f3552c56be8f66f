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
  // The newest version stays, as a broker may yet be unfenced after it. With race B the leader also
  // acts on the version that its ISR is from.
  int kept = std::max(leader.isr_versions_behind + (config.repeats_known_isr() ? 1 : 0), 1);
  if (leader.unread_versions <= kept) return;
  for (int age = kept; age < leader.unread_versions; ++age) {
    const BrokerSet unfenced = state.backlog[age - 1].unfenced_since;
    if (!unfenced.empty())
      state.backlog[kept++ - 1] = {0, kNobody, leader.isr, unfenced, leader.unlisted};
  }
  leader.unread_versions = kept;
}

}  // namespace replicheck::kafka
