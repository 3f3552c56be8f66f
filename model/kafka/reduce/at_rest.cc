#include "model/kafka/reduce/at_rest.h"

#include "model/kafka/protocol/metadata.h"

namespace replicheck::kafka {

bool IsAtRest(const Config& config, const State& state) {
  const Controller& controller = state.controller;
  for (const BrokerId id : config.brokers()) {
    const Broker& broker = state.broker(id);
    const bool is_spare = broker.role == Role::kNone && controller.unlisted.contains(id);
    const bool up_to_date =
        broker.unread_versions == 0 && (is_spare || broker.epoch == controller.epoch);
    const bool awaits = broker.late != Late::kNone || broker.proposal != Proposal::kNone ||
                        broker.fetch_lacks_epoch || broker.directory != Directory::kKnown;
    if (!broker.registered() || !up_to_date || awaits) return false;
  }
  return controller.fenced.empty() && !HasIsrRequest(state) && state.stray_requests.empty();
}

}  // namespace replicheck::kafka
