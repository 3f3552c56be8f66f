#include "model/kafka/verify/walker.h"

#include <vector>

namespace replicheck::kafka {
namespace {

std::size_t ClassOf(const Action& action) {
  return static_cast<std::size_t>(action.kind) * kOutcomeNames.size() +
         static_cast<std::size_t>(action.outcome);
}

}  // namespace

std::span<KafkaStep> PlainSteps(const Config& config, const State& state, KafkaSteps& steps) {
  steps.Reset(state);
  AddSteps(config, state, Scope{}, steps);
  steps.DropIf([&](const KafkaStep& step) { return SameBytes(step.state, state); });
  return steps.all();
}

Walker::Walker(std::mt19937_64& random)
    : random_(random), fault_weight_(1.0 / (4 << random() % 5)) {
  for (double& weight : weights_) weight = 1 << random() % 5;
  for (const Kind kind : {Kind::kFetch, Kind::kMetadata, Kind::kMoveLeader}) {
    weights_[static_cast<int>(kind)] *= 3;
  }
}

// Steps of one kind and outcome share a weight, so that many variants crowd out no other step.
const KafkaStep* Walker::Pick(std::span<const KafkaStep> steps) {
  std::array<std::uint16_t, kClasses> alike{};
  for (const KafkaStep& step : steps) ++alike[ClassOf(step.action)];
  std::vector<double> sums;
  double sum = 0;
  for (const auto& [state, action] : steps) {
    const double rarity = !IsFault(action) ? 1 : faults_ < kMostFaults ? fault_weight_ : 0;
    sum += rarity * weights_[static_cast<int>(action.kind)] / alike[ClassOf(action)];
    sums.push_back(sum);
  }
  if (sum == 0) return nullptr;
  const double point = sum * static_cast<double>(random_() >> 11) / (std::uint64_t{1} << 53);
  const KafkaStep& picked = steps[std::ranges::upper_bound(sums, point) - sums.begin()];
  if (IsFault(picked.action)) ++faults_;
  return &picked;
}

}  // namespace replicheck::kafka
