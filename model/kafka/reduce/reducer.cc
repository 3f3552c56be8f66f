#include "model/kafka/reduce/reducer.h"

#include "model/kafka/reduce/dead_fields.h"
#include "model/kafka/reduce/epoch_order.h"
#include "model/kafka/reduce/epoch_ranks.h"
#include "model/kafka/reduce/late_fetches.h"
#include "model/kafka/reduce/lesser_faults.h"
#include "model/kafka/reduce/newest_versions.h"
#include "model/kafka/reduce/prompt_answers.h"
#include "model/kafka/reduce/read_versions.h"
#include "model/kafka/reduce/symmetry.h"
#include "model/kafka/reduce/unchanged_answers.h"

namespace replicheck::kafka {

Reducer::Reducer(const Config& config, const Observed& observed, const Reductions& reductions)
    : config_(config), observed_(observed), reductions_(reductions), symmetry_(config.replicas) {
  if (reductions.unchanged_answers) NarrowToUnchangedAnswers(config_);
  if (reductions.late_fetches) NarrowToHarmfulLateFetches(config_);
}

Scope Reducer::ScopeIn(const State& state) const {
  Scope scope;
  if (reductions_.epoch_order) NarrowToNewestEpoch(state, scope);
  if (reductions_.newest_versions) NarrowToNewestVersions(scope);
  if (reductions_.prompt_answers) NarrowToPromptAnswers(config_, state, scope);
  return scope;
}

// This and Reduce run for every state. Flattening them saves the many small calls that they make.
[[gnu::flatten]] void Reducer::AddReducedSteps(const State& state, KafkaSteps& steps) const {
  AddSteps(config_, state, ScopeIn(state), steps);
  if (reductions_.lesser_faults) DropLesserFaults(config_, state, steps);
  for (auto& step : steps.all()) ClearAfterEachStep(step.state);
}

void Reducer::ClearAfterEachStep(State& state) const {
  if (reductions_.dead_fields && config_.flush_lags()) FinishDeadFlushes(config_, observed_, state);
  if (reductions_.late_fetches) DropHarmlessLateFetches(config_, state);
  if (reductions_.dead_fields && reductions_.epoch_order) ClearPositionsOutsideIsr(config_, state);
}

[[gnu::flatten]] void Reducer::Reduce(State& state) const {
  const bool epoch_order = reductions_.epoch_order;
  if (reductions_.dead_fields) ClearDeadFields(config_, observed_, epoch_order, state);
  if (epoch_order) ForgetEarlierEpochs(config_, state);
  if (reductions_.dead_fields && epoch_order) ClearDeadFieldsOfEpoch(config_, observed_, state);
  if (reductions_.read_versions) ForgetReadVersions(config_, state);
  if (reductions_.epoch_ranks) RenumberEpochs(config_, state);
  if (reductions_.symmetry) SortBrokers(config_, symmetry_, state);
}

Limits Reducer::ReducedLimits(int faults) const {
  Limits most = LimitsWithin(config_, faults);
  if (reductions_.dead_fields) NarrowToLiveFields(observed_, most);
  if (reductions_.epoch_order) NarrowToVersionsOfOneEpoch(config_, most);
  return most;
}

}  // namespace replicheck::kafka
