// The `epoch-ranks` reduction: epochs that no field holds leave no gap.

#include "model/kafka/reductions.h"

namespace replicheck::kafka {
namespace {

// Calls `visit` on each field that holds an epoch, with what is added to the epoch there.
template <class Visit>
void ForEachEpoch(const Config& config, State& state, Visit visit) {
  visit(state.controller.epoch, 0);
  visit(state.consumer.last_epoch, 0);
  for (int record = 1; record <= state.records; ++record) visit(state.record_epochs[record], 0);
  for (int i = 0; i < config.replicas; ++i) {
    Broker& broker = state.brokers[i];
    visit(broker.epoch, 0);
    for (int offset = 0; offset <= state.records; ++offset) visit(broker.cache.starts[offset], 1);
    if (broker.late == Late::kNone) continue;
    visit(broker.late_epoch, 0);
    visit(broker.late_last_epoch, 1);
  }
}

}  // namespace

void RenumberEpochs(const Config& config, State& state) {
  const Epoch newest = state.controller.epoch;
  if (newest < 2) return;
  std::uint64_t live = 1;
  ForEachEpoch(config, state, [&](std::uint8_t stored, int added) {
    live |= std::uint64_t{1} << stored >> added;
  });
  // Some rules ask whether a broker has missed an epoch, and old versions count back from now.
  const std::uint64_t all = (std::uint64_t{2} << newest) - 1;
  for (int i = 0; i < config.replicas; ++i) {
    const Broker& broker = state.brokers[i];
    if (broker.role > Role::kNone) live |= std::uint64_t{2} << broker.epoch & all;
    if (broker.unseen > 1)
      live |= all & ~(all >> (state.backlog[broker.unseen - 2].epochs_ago + 1));
  }
  if (live == all) return;
  std::array<std::uint8_t, 65> rank_after;  // Of each epoch plus one, itself plus one.
  rank_after[0] = 0;
  for (int epoch = 0; epoch <= newest; ++epoch) {
    rank_after[epoch + 1] = rank_after[epoch] + (live >> epoch & 1);
  }
  ForEachEpoch(config, state, [&](std::uint8_t& stored, int added) {
    stored = rank_after[stored + 1 - added] - 1 + added;
  });
}

}  // namespace replicheck::kafka
